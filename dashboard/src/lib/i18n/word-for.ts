/** A code of the server's in the user's language, or the code itself when it has no wording. */
export const wordFor = (words: Record<string, () => string>, code: string): string =>
  (Object.hasOwn(words, code) && words[code]?.()) || code;

/** A code of the server's in the user's language, or the code itself when it has no wording. */
export const wordFor = (words: Record<string, () => string>, code: string): string =>
  (Object.hasOwn(words, code) && words[code]?.()) || code;

/** For a sentence that the server stored in English. A pattern's group is the wording's `value`. */
export function reword(sentence: string, wordings: [RegExp, (values: { value: string }) => string][]): string {
  const [pattern, wording] = wordings.find(([known]) => known.test(sentence)) ?? [];
  return wording?.({ value: pattern?.exec(sentence)?.[1] ?? '' }) ?? sentence;
}

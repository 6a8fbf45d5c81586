const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A pattern for Postgres's `~` that finds the text in any case. Under the C locale, ILIKE folds only A to Z. */
export const anyCasePattern = (text: string): string =>
  [...text]
    .map((letter) => `(?:${[...new Set([letter, letter.toLowerCase(), letter.toUpperCase()])].map(escaped).join('|')})`)
    .join('');

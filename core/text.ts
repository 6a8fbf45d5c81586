// Postgres refuses NUL, and a lone surrogate has no UTF-8 form.
const UNSTORABLE = /[\0\p{Surrogate}]/gu;

export const isStorable = (text: string): boolean => text.isWellFormed() && !text.includes('\0');

/** Whether there is nothing to see: only white space, zero-width characters and the like. */
export const isBlank = (text: string): boolean => !/[^\p{White_Space}\p{Default_Ignorable_Code_Point}]/u.test(text);

/** For prose such as titles: what cannot be stored becomes U+FFFD. */
export const toStorableText = (text: string): string => (isStorable(text) ? text : text.replace(UNSTORABLE, '\uFFFD'));

/** For ids, which must stay distinct: what cannot be stored is spelt out as `\uXXXX`. */
export const toStorableId = (id: string): string =>
  isStorable(id) ? id : id.replace(UNSTORABLE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

const LONGEST_RUN = 1024;
// The two half-width sound marks are letters, but normalize to marks.
const RUN_OF_MARKS = new RegExp(`[\\p{M}\\uff9e\\uff9f]{1,${LONGEST_RUN}}`, 'gu');
const GRAPHEME_JOINER = '\u034f';

/** For text of any length. Normalizing sorts each run of marks in quadratic time, so an absurd run is broken up first. */
export function normalized(text: string, form: 'NFC' | 'NFKC'): string {
  if (text.length < LONGEST_RUN) return text.normalize(form);
  return text.replace(RUN_OF_MARKS, (run) => (run.length < LONGEST_RUN ? run : run + GRAPHEME_JOINER)).normalize(form);
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** For a `jsonb` column, which refuses what a `text` one does. */
export const toStorableJson = (value: object): string =>
  JSON.stringify(value, (_, item: unknown) => (typeof item === 'string' ? toStorableText(item) : item));

/** A count with its English noun, for the command line. */
export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

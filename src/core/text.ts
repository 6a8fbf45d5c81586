// Postgres refuses NUL, and a lone surrogate has no UTF-8 form.
const UNSTORABLE = /[\0\p{Surrogate}]/gu;

export const isStorable = (text: string): boolean => text.isWellFormed() && !text.includes('\0');

/** For prose such as titles: what cannot be stored becomes U+FFFD. */
export const toStorableText = (text: string): string => (isStorable(text) ? text : text.replace(UNSTORABLE, '\uFFFD'));

/** For ids, which must stay distinct: what cannot be stored is spelt out as `\uXXXX`. */
export const toStorableId = (id: string): string =>
  isStorable(id) ? id : id.replace(UNSTORABLE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

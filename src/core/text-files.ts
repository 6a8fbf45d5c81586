import { AppError } from './errors.ts';

/** Takes a global pattern that never matches empty text. */
export function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  for (pattern.lastIndex = 0; pattern.test(text);) count++;
  return count;
}

export const malformedFile = (line: number, field: string, reason: string): AppError =>
  new AppError('invalid', 'MALFORMED_FILE', `Line ${line}, ${field}: ${reason}.`, [{ line, field, reason }]);

/** Excel obeys this first line of a CSV file and does not show it. */
export const DELIMITER_HINT = /^"?sep=."?\r?\n/i;

export const UNCLOSED_QUOTE = 'A quotation mark opens this cell and none closes it';

/** Lenient parsing lets a stray quotation mark further down close a cell, which then swallows the rows between. */
export const isRunawayCell = (cell: string): boolean => /^"[^\r\n]*[\r\n]/.test(cell);

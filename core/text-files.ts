import { AppError } from './errors.ts';

export const malformedFile = (line: number, field: string, reason: string, more: object = {}): AppError =>
  new AppError('invalid', 'MALFORMED_FILE', `Line ${line}, ${field}: ${reason}.`, [{ line, field, reason, ...more }]);

/** Excel obeys this first line of a CSV file and does not show it. */
export const DELIMITER_HINT = /^"?sep=."?\r?\n/i;

/** Lenient parsing lets a stray quotation mark further down close a cell, which then swallows the rows between. */
export const isRunawayCell = (cell: string): boolean => /^"[^\r\n]*[\r\n]/.test(cell);

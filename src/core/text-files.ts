import { AppError } from './errors.ts';

/** Takes a global pattern that never matches empty text. */
export function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  for (pattern.lastIndex = 0; pattern.test(text);) count++;
  return count;
}

export const malformedFile = (line: number, field: string, reason: string): AppError =>
  new AppError('invalid', 'MALFORMED_FILE', `Line ${line}, ${field}: ${reason}.`, [{ line, field, reason }]);

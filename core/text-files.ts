import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { AppError } from './errors.ts';

/** The detector's names, with the usual ones. Each further candidate makes it misread more short Chinese files. */
const CANDIDATES = new Map([
  ['utf-8', 'utf-8'],
  ['utf-8-sig', 'utf-8'],
  ['utf-16', 'utf-16'],
  ['utf-16-le', 'utf-16le'],
  ['utf-16-be', 'utf-16be'],
  ['gb18030', 'gb18030'],
  ['big5hkscs', 'big5'],
  ['cp1252', 'windows-1252'],
]);

/** A user's text file, in the given encoding or else the likeliest. Bytes that do not fit it become U+FFFD. */
export function decodeText(bytes: Uint8Array, given?: string | null): { text: string; encoding: string } {
  const options = { includeEncodings: CANDIDATES.keys(), compatNames: false, maxBytes: bytes.length || 1 };
  const encoding = given ?? CANDIDATES.get(chardet.detect(bytes, options).encoding ?? '');
  if (!encoding) throw new AppError('unsupported', 'UNSUPPORTED_FILE', 'This is not a text file.');
  return { text: iconv.decode(bytes, encoding), encoding };
}

export const malformedFile = (line: number, field: string, reason: string, more: object = {}): AppError =>
  new AppError('invalid', 'MALFORMED_FILE', `Line ${line}, ${field}: ${reason}.`, [{ line, field, reason, ...more }]);

/** Excel obeys this first line of a CSV file and does not show it. */
export const DELIMITER_HINT = /^"?sep=."?\r?\n/i;

/** Lenient parsing lets a stray quotation mark further down close a cell, which then swallows the rows between. */
export const isRunawayCell = (cell: string): boolean => /^"[^\r\n]*[\r\n]/.test(cell);

import { MAX_IMPORT_ROWS } from '../../core/contracts/imports.ts';
import { AppError } from '../../core/errors.ts';

export interface GridRow {
  /** As a spreadsheet shows it: blank rows count, and a cell with line breaks is still one row. */
  row_number: number;
  cells: string[];
}

/** A file's rows that are not blank, as text. Every file format is read into this. */
export type Grid = GridRow[];

/** How many rows from the top may be the header. Those above it are titles and notes. */
export const HEADER_SEARCH_ROWS = 20;

export const isBlank = (cell: string): boolean => !/[^\p{White_Space}\p{Default_Ignorable_Code_Point}]/u.test(cell);

export const malformedFile = (line: number, field: string, reason: string): AppError =>
  new AppError('invalid', 'MALFORMED_FILE', `Line ${line}, ${field}: ${reason}.`, [{ line, field, reason }]);

export const tooManyRows = (): AppError =>
  new AppError('too_large', 'TOO_MANY_ROWS', `A file holds at most ${MAX_IMPORT_ROWS} rows. Split it.`);

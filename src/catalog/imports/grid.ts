import { MAX_IMPORT_ROWS, type ImportErrorCode } from '../../core/contracts/imports.ts';
import { AppError } from '../../core/errors.ts';

/** Why a workbook's cell cannot be trusted. It matters only if its column is read. */
export interface CellFault {
  code: ImportErrorCode;
  reason: string;
}

export interface GridRow {
  /** As a spreadsheet shows it: blank rows count, and a cell with line breaks is still one row. */
  row_number: number;
  cells: string[];
  /** By column. */
  faults?: Record<number, CellFault>;
  /** Hyperlink targets, by column. */
  links?: Record<number, string>;
}

/** A file's rows that are not blank, as text. Every file format is read into this. */
export type Grid = GridRow[];

/** How many rows from the top may be the header. Those above it are titles and notes. */
export const HEADER_SEARCH_ROWS = 20;

export const MAX_COLUMNS = 1024;

const VISIBLE = /[^\p{White_Space}\p{Default_Ignorable_Code_Point}]/u;

export function isBlank(cell: string): boolean {
  const first = cell.charCodeAt(0);
  // Nearly every cell starts with a visible ASCII or Chinese character.
  return !((first > 0x20 && first < 0x7f) || (first >= 0x4e00 && first <= 0x9fff) || VISIBLE.test(cell));
}

export const tooManyRows = (): AppError =>
  new AppError('too_large', 'TOO_MANY_ROWS', `A file holds at most ${MAX_IMPORT_ROWS} rows. Split it.`);

export const unsupportedFile = (what: string): AppError =>
  new AppError('unsupported', 'UNSUPPORTED_FILE', `This is ${what}. Save the list as .xlsx, .xls or .csv.`);

export const encryptedFile = (): AppError =>
  new AppError('invalid', 'ENCRYPTED_FILE', 'The workbook is protected by a password. Save a copy without it.');

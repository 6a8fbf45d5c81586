import { MAX_IMPORT_ROWS, type FileFault, type ImportErrorCode } from '../../core/contracts/imports.ts';
import { AppError } from '../../core/errors.ts';
import { FILE_FAULTS } from '../../core/import-wording.ts';
import { translate } from '../../core/language.ts';
import { malformedFile } from '../../core/text-files.ts';
import type { SourceType } from '../../core/vocabulary.ts';

export interface GridRow {
  /** As a spreadsheet shows it: blank rows count, and a cell with line breaks is still one row. */
  row_number: number;
  cells: string[];
  /** Why a cell cannot be trusted, by column. It matters only if that column is read. */
  faults?: Record<number, ImportErrorCode>;
  /** Hyperlink targets, by column. */
  links?: Record<number, string>;
  /** By hand or by a filter. */
  isHidden?: true;
}

/** A file's rows that are not blank, as text. Every file format is read into this. */
export type Grid = GridRow[];

export interface NamedGrid {
  /** Null for a text file. */
  name: string | null;
  grid: Grid;
}

/** What to look for in a workbook: the one list of a type or, without a type, every list. */
export interface WantedList {
  sourceType: SourceType | null;
  toUpdate?: boolean;
}

/** How many rows from the top may be the header. Those above it are titles and notes. */
export const HEADER_SEARCH_ROWS = 20;

export const MAX_COLUMNS = 1024;

const VISIBLE = /[^\p{White_Space}\p{Default_Ignorable_Code_Point}]/u;

export function isBlank(cell: string): boolean {
  const first = cell.charCodeAt(0);
  // Nearly every cell starts with a visible ASCII or Chinese character.
  return !((first > 0x20 && first < 0x7f) || (first >= 0x4e00 && first <= 0x9fff) || VISIBLE.test(cell));
}

export function malformedList(fault: FileFault): AppError {
  const reason = translate(FILE_FAULTS[fault.code], 'en', { found: fault.found?.join(', ') ?? '' });
  return malformedFile(fault.line, fault.field, fault.sheet ? `${reason} (sheet ${fault.sheet})` : reason, fault);
}

export const tooManyRows = (): AppError =>
  new AppError('too_large', 'TOO_MANY_ROWS', `A file holds at most ${MAX_IMPORT_ROWS} rows. Split it.`);

export const unsupportedFile = (what: string): AppError =>
  new AppError('unsupported', 'UNSUPPORTED_FILE', `This is ${what}. Save the list as .xlsx, .xls or .csv.`);

export const encryptedFile = (): AppError =>
  new AppError('invalid', 'ENCRYPTED_FILE', 'The workbook is protected by a password. Save a copy without it.');

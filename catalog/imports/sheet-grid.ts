import { SSF, type CellObject, type Range, type WorkBook } from '@e965/xlsx';
import type { ImportErrorCode } from '../../core/contracts/imports.ts';
import { AppError } from '../../core/errors.ts';
import { toStorableText } from '../../core/text.ts';
import { countColumnNames, hasList, headerIndexOf, looksLikeList } from './columns.ts';
import {
  HEADER_SEARCH_ROWS,
  isBlank,
  MAX_COLUMNS,
  type Grid,
  type GridRow,
  type NamedGrid,
  type WantedList,
} from './grid.ts';

const numberFormats = SSF as { is_date(format: string): boolean; format(format: string, value: number): string };

// A spreadsheet keeps 15 digits of a number, and replaces the rest with zeros.
const EXACT_DIGITS = 15;
const HYPERLINK_FORMULA = /^HYPERLINK\(\s*"([^"]+)"\s*[,;)]/i;
const ERROR_NAMES = new Map([
  [0x00, '#NULL!'],
  [0x07, '#DIV/0!'],
  [0x0f, '#VALUE!'],
  [0x17, '#REF!'],
  [0x1d, '#NAME?'],
  [0x24, '#NUM!'],
  [0x2a, '#N/A'],
]);

type Reading = string | { text: string; fault: ImportErrorCode };

/** A sheet's cells as it shows them. */
export function sheetGrid(workbook: WorkBook, name: string): Grid {
  const sheet = workbook.Sheets[name] ?? {};
  // A program that cannot calculate saves 0 for each formula, and asks the spreadsheet to calculate on opening.
  const settings = workbook.Workbook as { CalcPr?: { fullCalcOnLoad?: unknown } } | undefined;
  const isUncalculated = /^(1|true)$/.test(String(settings?.CalcPr?.fullCalcOnLoad));
  const rows = new Map<number, GridRow>();
  // Both levels are sparse arrays, whose holes `forEach` skips.
  sheet['!data']?.forEach((cells: CellObject[] | undefined, index: number) => {
    const row = readRow(cells?.slice(0, MAX_COLUMNS) ?? [], index + 1, isUncalculated);
    if (sheet['!rows']?.[index]?.hidden) row.isHidden = true;
    if (!row.cells.every(isBlank)) rows.set(index, row);
  });
  for (const range of sheet['!merges'] ?? []) spreadMerged(rows, range, sheet['!data']?.length ?? 0);

  // A note beside the table is a column without a name, not a cell that slipped out of its row.
  const grid = [...rows.values()];
  const width = grid.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
  for (const row of grid.slice(0, HEADER_SEARCH_ROWS)) setCell(row, width - 1, row.cells[width - 1] ?? '');
  return grid;
}

function setCell({ cells }: GridRow, column: number, text: string): void {
  while (cells.length < column) cells.push('');
  cells[column] = text;
}

function readRow(cells: (CellObject | undefined)[], row_number: number, isUncalculated: boolean): GridRow {
  const row: GridRow = { row_number, cells: [] };
  cells.forEach((cell, column) => {
    if (!cell) return;
    const link = cell.l?.Target.replaceAll('&amp;', '&') ?? (cell.f && HYPERLINK_FORMULA.exec(cell.f)?.[1]);
    const reading = readCell(cell, isUncalculated);
    if (reading === '') return;
    setCell(row, column, typeof reading === 'string' ? reading : reading.text);
    if (typeof reading !== 'string') (row.faults ??= {})[column] = reading.fault;
    if (link) (row.links ??= {})[column] = link;
  });
  return row;
}

function readCell({ t: type, v: value, f: formula, z: format }: CellObject, isUncalculated: boolean): Reading {
  if (type === 'z' || value === undefined || (isUncalculated && formula && value === 0)) {
    return formula ? { text: `=${formula}`, fault: 'FORMULA_NOT_CALCULATED' } : '';
  }
  if (type === 'e') return { text: ERROR_NAMES.get(Number(value)) ?? '#ERROR', fault: 'FORMULA_ERROR' };
  if (typeof value === 'string') return value;
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  if (value instanceof Date) return { text: value.toJSON(), fault: 'DATE_CELL' };
  return readNumber(value, typeof format === 'string' ? format : 'General');
}

function readNumber(value: number, format: string): Reading {
  if (Math.abs(value) >= 10 ** EXACT_DIGITS) return { text: String(value), fault: 'ROUNDED_NUMBER' };
  const plain = String(Number.isInteger(value) ? value : Number(value.toPrecision(EXACT_DIGITS)));
  // Accounting formats show -1 as (1) and 0 as a dash, and a scientific one hides digits.
  if (format === 'General' || value <= 0 || /E[+-]/.test(format)) return plain;
  const text = formatted(value, format) || plain;
  return numberFormats.is_date(format) ? { text, fault: 'DATE_CELL' } : text;
}

/** Empty for a format that the library does not know. */
function formatted(value: number, format: string): string {
  try {
    return numberFormats.format(format, value).trim();
  } catch {
    return '';
  }
}

/** A merged cell's value holds for every row that it spans, except those with nothing of their own. */
function spreadMerged(rows: Map<number, GridRow>, { s: start, e: end }: Range, rowCount: number): void {
  const first = rows.get(start.r);
  const text = first?.cells[start.c];
  if (!text) return;
  const fault = first.faults?.[start.c];
  const link = first.links?.[start.c];
  for (let index = start.r; index <= end.r && index < rowCount; index++) {
    const row = rows.get(index);
    for (let column = start.c; row && column <= end.c && column < MAX_COLUMNS; column++) {
      setCell(row, column, text);
      if (fault) (row.faults ??= {})[column] = fault;
      if (link) (row.links ??= {})[column] = link;
    }
  }
}

/** The sheet that was asked for, or else the visible sheets that hold what is wanted. */
export function chooseSheets(
  workbook: WorkBook,
  { sourceType, toUpdate }: WantedList,
  wanted: string | null,
): NamedGrid[] {
  const sheetOf = (name: string) => ({ name: toStorableText(name), grid: sheetGrid(workbook, name) });
  if (wanted !== null) {
    if (workbook.SheetNames.includes(wanted)) return [sheetOf(wanted)];
    throw sheetError('SHEET_NOT_FOUND', `There is no sheet ${wanted}. The workbook has`, workbook.SheetNames);
  }
  const visible = workbook.SheetNames.filter((_, index) => !workbook.Workbook?.Sheets?.[index]?.Hidden);
  const sheets = visible.map(sheetOf);
  let lists = sheets.filter(({ grid }) => (sourceType ? hasList(grid, sourceType) : looksLikeList(grid)));
  if (sourceType && toUpdate && lists.length === 0)
    lists = sheets.filter(({ grid }) => hasList(grid, sourceType, true));
  if (sourceType && lists.length > 1) {
    const names = lists.map(({ name }) => name);
    throw sheetError('SEVERAL_SHEETS', 'Several sheets hold a list. Keep one, or give its name as `sheet`', names);
  }
  // Without a list, the sheet that comes closest gives the most useful refusal.
  const closeness = (grid: Grid) => (grid.length === 0 ? -1 : countColumnNames(grid[headerIndexOf(grid)]?.cells ?? []));
  return lists.length > 0 ? lists : sheets.sort((a, b) => closeness(b.grid) - closeness(a.grid)).slice(0, 1);
}

function sheetError(code: string, message: string, names: string[]): AppError {
  const sheets = names.map(toStorableText);
  return new AppError('invalid', code, `${message}: ${sheets.join(', ')}.`, { sheets });
}

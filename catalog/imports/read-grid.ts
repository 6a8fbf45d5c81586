import { CsvError, parse, type Options } from 'csv-parse/sync';
import { MAX_IMPORT_ROWS, type FileFault, type ImportErrorCode } from '../../core/contracts/imports.ts';
import { decodeText, DELIMITER_HINT, isRunawayCell } from '../../core/text-files.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { countColumnNames } from './columns.ts';
import {
  HEADER_SEARCH_ROWS,
  isBlank,
  malformedList,
  MAX_COLUMNS,
  tooManyRows,
  unsupportedFile,
  type Grid,
  type NamedGrid,
  type WantedList,
} from './grid.ts';
import type { WorkbookFile } from './open-workbook.ts';

const OTHER_FILES = Object.entries({
  '%PDF-': 'a PDF',
  '\x89PNG': 'a picture',
  '\xFF\xD8\xFF': 'a picture',
  GIF8: 'a picture',
  '\x1F\x8B': 'an archive',
  'Rar!\x1A': 'an archive',
  '7z\xBC\xAF': 'an archive',
  '{\\rtf': 'a text document',
  'MIME-Version:': 'a web archive',
});
const MARKUP = /^\s*<(\?xml|!doctype|!--|(html|head|body|meta|style|div|table|(\w+:)?Workbook)[\s>])/i;

const SUSPECT = /[#:?\uFFFD]/;
const ERROR_VALUE = /^(#(N\/A|NAME\?|(VALUE|REF|DIV\/0|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|ERROR)!)|Err:5\d\d)$/;
// A program saves a question mark for each character that the file's encoding lacks.
const ALL_LOST = /^[?\s]+$/;
const WORD_LOST = /(^|\s)\?\?/;

export interface ListFile {
  bytes: Uint8Array;
  sheet?: string | null | undefined;
  encoding?: string | null | undefined;
}

type TextFile = ({ format: 'csv' } | { format: 'markup' }) & { text: string; encoding: string };

/** Tells a file's format by its content, never by its name. */
function identify(bytes: Buffer, given: ListFile['encoding']): Extract<WorkbookFile, { bytes: Buffer }> | TextFile {
  const opening = bytes.toString('latin1', 0, 16);
  if (opening.startsWith('PK\x03\x04')) return { format: 'xlsx', bytes };
  if (opening.startsWith('\xD0\xCF\x11\xE0')) return { format: 'xls', bytes };
  const other = OTHER_FILES.find(([signature]) => opening.startsWith(signature));
  if (other) throw unsupportedFile(other[1]);
  const { text, encoding } = decodeText(bytes, given);
  return { format: MARKUP.test(text) ? 'markup' : 'csv', text, encoding };
}

/** `encoding` is null for a file that is not text. */
export async function readGrids(
  { bytes, sheet = null, encoding: given }: ListFile,
  wanted: WantedList,
): Promise<{ sheets: NamedGrid[]; encoding: string | null }> {
  const file = identify(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), given);
  const encoding = 'encoding' in file ? file.encoding : null;
  const sheets =
    file.format === 'csv' ? [{ name: null, grid: readCsvGrid(file.text) }] : await readSheets(file, wanted, sheet);
  const isUnicode = encoding === null || encoding.startsWith('utf');
  for (const row of sheets.flatMap(({ grid }) => grid)) {
    row.cells.forEach((cell, column) => {
      const fault = SUSPECT.test(cell) && faultOf(cell.trim(), isUnicode);
      if (fault) (row.faults ??= {})[column] ??= fault;
    });
  }
  return { sheets: sheets.length > 0 ? sheets : [{ name: null, grid: [] }], encoding };
}

export async function readGrid(
  file: ListFile,
  sourceType: SourceType,
): Promise<{ grid: Grid; encoding: string | null }> {
  const { sheets, encoding } = await readGrids(file, { sourceType });
  return { grid: sheets[0]?.grid ?? [], encoding };
}

async function readSheets(file: WorkbookFile, wanted: WantedList, sheet: string | null): Promise<NamedGrid[]> {
  // The spreadsheet library is large, and CSV does without it.
  const [{ openWorkbook }, { chooseSheets }] = await Promise.all([
    import('./open-workbook.ts'),
    import('./sheet-grid.ts'),
  ]);
  return chooseSheets(await openWorkbook(file), wanted, sheet);
}

/** What a program left in place of a cell's text. */
function faultOf(text: string, isUnicode: boolean): ImportErrorCode | undefined {
  if (text.includes('\uFFFD')) return 'BROKEN_TEXT';
  if (ERROR_VALUE.test(text)) return 'FORMULA_ERROR';
  return ALL_LOST.test(text) || (!isUnicode && WORD_LOST.test(text)) ? 'LOST_TEXT' : undefined;
}

const DELIMITERS = [',', '\t', ';', '|'];
const SNIFFED_CHARACTERS = 64 * 1024;
const MAX_ROW_BYTES = 1024 * 1024;
// Excel saves a whole sheet of blank rows once a column has been formatted.
const MAX_SHEET_ROWS = 1_048_576;
// An export puts an apostrophe before what a spreadsheet would take for a formula, and before an apostrophe.
const FORMULA_GUARD = /^'(?=[=+\-@\t\r'])/;

const OPTIONS: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  skip_empty_lines: true,
  // The rest of a wider row becomes one cell, so that the limit on a row's size also limits its cells.
  ignore_last_delimiters: MAX_COLUMNS,
  max_record_size: MAX_ROW_BYTES,
};

const FAULTS: Partial<Record<CsvError['code'], FileFault['code']>> = {
  CSV_QUOTE_NOT_CLOSED: 'UNCLOSED_QUOTE',
  CSV_MAX_RECORD_SIZE: 'ROW_TOO_LONG',
};

/** Reads text whose cells are separated by commas, tabs, semicolons or bars. */
export function readCsvGrid(content: string): Grid {
  const text = content.replace(DELIMITER_HINT, '');
  const delimiter = findDelimiter(text);
  // People who write a file by hand leave marks such as that of 27" unescaped.
  return parseGrid(text, delimiter, 'strict') ?? parseGrid(text, delimiter, 'lenient') ?? [];
}

/** The one that brings out the most column names: counting them would be misled by titles and Queries. */
function findDelimiter(text: string): string {
  const top = text.slice(0, SNIFFED_CHARACTERS).replaceAll('"', '');
  const scores = DELIMITERS.map((delimiter) => {
    const rows = parse(top, {
      ...OPTIONS,
      delimiter,
      skip_records_with_empty_values: true,
      to: 5 * HEADER_SEARCH_ROWS,
    });
    return Math.max(0, ...rows.map(countColumnNames));
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ',';
}

/** Null when strict quoting meets a stray quotation mark. */
function parseGrid(text: string, delimiter: string, quoting: 'strict' | 'lenient'): Grid | null {
  const grid: Grid = [];

  function fault(code: FileFault['code'], line: number, index: number) {
    const header = grid.slice(0, HEADER_SEARCH_ROWS).find(({ cells }) => countColumnNames(cells) > 1);
    const column = header?.cells[index]?.trim();
    return malformedList(column ? { code, line, field: column, column } : { code, line, field: `column ${index + 1}` });
  }

  function addRow(cells: string[], row_number: number): null {
    if (row_number > MAX_SHEET_ROWS || grid.length > MAX_IMPORT_ROWS + HEADER_SEARCH_ROWS) throw tooManyRows();
    const runaway = quoting === 'lenient' ? cells.findIndex(isRunawayCell) : -1;
    if (runaway >= 0) throw fault('UNCLOSED_QUOTE', row_number, runaway);
    if (!cells.every(isBlank)) grid.push({ row_number, cells: cells.map((cell) => cell.replace(FORMULA_GUARD, '')) });
    return null;
  }

  try {
    parse(text, {
      ...OPTIONS,
      delimiter,
      relax_quotes: quoting === 'lenient',
      on_record: (cells, { records, empty_lines }) => addRow(cells, records + empty_lines),
    });
    return grid;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const code = FAULTS[error.code];
    if (!code && quoting === 'strict') return null;
    throw fault(code ?? 'NOT_CSV', Number(error.records) + Number(error.empty_lines) + 1, Number(error.index));
  }
}

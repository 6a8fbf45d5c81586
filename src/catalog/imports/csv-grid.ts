import { CsvError, parse, type Options } from 'csv-parse/sync';
import { MAX_IMPORT_ROWS } from '../../core/contracts/imports.ts';
import { countColumnNames } from './columns.ts';
import { countMatches, DELIMITER_HINT, isRunawayCell, malformedFile, UNCLOSED_QUOTE } from '../../core/text-files.ts';
import { HEADER_SEARCH_ROWS, isBlank, MAX_COLUMNS, tooManyRows, type Grid } from './grid.ts';
import { refuseIfTooLong, TOP_ROWS } from './row-limit.ts';

const DELIMITERS = [',', '\t', ';', '|'];
const LINE_BREAK = /\r\n?|\n/g;
const SNIFFED_CHARACTERS = 64 * 1024;
const MAX_ROW_BYTES = 1024 * 1024;
// Excel saves a whole sheet of blank rows once a column has been formatted.
const MAX_SHEET_ROWS = 1_048_576;
// An export puts an apostrophe before what a spreadsheet would take for a formula, and before an apostrophe.
const FORMULA_GUARD = /^'[=+\-@\t\r']/;

const OPTIONS: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  // The rest of a wider row becomes one cell, so that the limit on a row's size also limits its cells.
  ignore_last_delimiters: MAX_COLUMNS,
  max_record_size: MAX_ROW_BYTES,
};

/** Reads text whose cells are separated by commas, tabs, semicolons or bars. */
export function readCsvGrid(content: string): Grid {
  const text = content.replace(DELIMITER_HINT, '');
  const delimiter = findDelimiter(text);
  if (countMatches(text, LINE_BREAK) > MAX_IMPORT_ROWS) {
    refuseIfTooLong(countFilledRows(text, delimiter), () => [readTop(text, delimiter, TOP_ROWS)]);
  }
  const unquoted = splitUnquoted(text, delimiter);
  if (unquoted) return toGrid(unquoted);
  // People who write a file by hand leave marks such as that of 27" unescaped.
  return parseGrid(text, delimiter, 'strict') ?? parseGrid(text, delimiter, 'lenient') ?? [];
}

/** Most lists have no quotation mark, and splitting gives what the parser would. Null leaves the file to the parser. */
function splitUnquoted(text: string, delimiter: string): string[][] | null {
  if (text.includes('"')) return null;
  const records: string[][] = [];
  for (const line of text.split(LINE_BREAK)) {
    // A character takes up to three bytes.
    if (line.length * 3 > MAX_ROW_BYTES) return null;
    const cells = line.split(delimiter, MAX_COLUMNS);
    if (cells.length === MAX_COLUMNS) return null;
    records.push(cells);
  }
  return records;
}

/** Many times faster than parsing. It stops at an unclosed quotation mark, and leaves that to the parser. */
function countFilledRows(text: string, delimiter: string): number {
  const boundary = new RegExp(`\\r\\n?|\\n|(?<![^${delimiter}\\r\\n])"`, 'g');
  const content = new RegExp(`[^${delimiter}"\\p{White_Space}\\p{Default_Ignorable_Code_Point}]`, 'u');
  let [rows, filled, start] = [0, 0, 0];
  while (boundary.test(text)) {
    let end = boundary.lastIndex;
    if (text[end - 1] === '"') {
      do end = text.indexOf('"', end) + 1;
      while (end > 0 && text[end] === '"' && end++);
      if (end === 0) return filled;
      boundary.lastIndex = end;
      continue;
    }
    if (++rows > MAX_SHEET_ROWS) throw tooManyRows();
    if (content.test(text.slice(start, end))) filled++;
    start = end;
  }
  return filled + Number(content.test(text.slice(start)));
}

/** The one that brings out the most column names: counting them would be misled by titles and Queries. */
function findDelimiter(text: string): string {
  const lines = text
    .slice(0, SNIFFED_CHARACTERS)
    .replaceAll('"', '')
    .split(/[\r\n]+/);
  const scores = DELIMITERS.map((delimiter) => {
    const rows = lines.map((line) => line.split(delimiter)).filter((cells) => !cells.every(isBlank));
    return Math.max(0, ...rows.slice(0, HEADER_SEARCH_ROWS).map(countColumnNames));
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ',';
}

function toGrid(records: string[][]): Grid {
  const grid: Grid = [];
  records.forEach((cells, index) => {
    if (cells.every(isBlank)) return;
    cells.forEach((cell, column) => {
      if (cell[0] === "'" && FORMULA_GUARD.test(cell)) cells[column] = cell.slice(1);
    });
    grid.push({ row_number: index + 1, cells });
  });
  return grid;
}

const readTop = (text: string, delimiter: string, rows: number): Grid =>
  rows === 0
    ? []
    : toGrid(parse(text, { ...OPTIONS, delimiter, relax_quotes: true, skip_records_with_error: true, to: rows }));

/** Null when strict quoting meets a stray quotation mark. */
function parseGrid(text: string, delimiter: string, quoting: 'strict' | 'lenient'): Grid | null {
  function fault(line: number, column: number, reason: string) {
    const top = readTop(text, delimiter, Math.min(line - 1, TOP_ROWS)).slice(0, HEADER_SEARCH_ROWS);
    const header = top.find(({ cells }) => countColumnNames(cells) > 1);
    return malformedFile(line, header?.cells[column]?.trim() || `column ${column + 1}`, reason);
  }

  try {
    const grid = toGrid(parse(text, { ...OPTIONS, delimiter, relax_quotes: quoting === 'lenient' }));
    for (const { row_number, cells } of quoting === 'lenient' ? grid : []) {
      const runaway = cells.findIndex(isRunawayCell);
      if (runaway >= 0) throw fault(row_number, runaway, UNCLOSED_QUOTE);
    }
    return grid;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const [line, column] = [Number(error.records) + 1, Number(error.index)];
    if (error.code === 'CSV_QUOTE_NOT_CLOSED') throw fault(line, column, UNCLOSED_QUOTE);
    if (error.code === 'CSV_MAX_RECORD_SIZE') {
      throw fault(line, column, 'The row is over 1 MB, or a quotation mark is never closed');
    }
    if (quoting === 'strict') return null;
    throw fault(line, column, `Not valid CSV (${error.code})`);
  }
}

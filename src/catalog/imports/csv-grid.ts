import { CsvError, parse, type Options } from 'csv-parse/sync';
import { MAX_IMPORT_ROWS } from '../../core/contracts/imports.ts';
import { countColumnNames } from './columns.ts';
import { decodeText } from './decode-text.ts';
import { HEADER_SEARCH_ROWS, isBlank, malformedFile, tooManyRows, type Grid } from './grid.ts';

const DELIMITERS = [',', '\t', ';'];
const SNIFFED_CHARACTERS = 64 * 1024;
const MAX_COLUMNS = 1024;
const MAX_ROW_BYTES = 1024 * 1024;
// Excel saves a whole sheet of blank rows once a column has been formatted.
const MAX_SHEET_ROWS = 1_048_576;
// Excel obeys this first line and does not show it.
const DELIMITER_HINT = /^sep=.\r?\n/i;

const OPTIONS: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  // The rest of a wider row becomes one cell, so that the limit on a row's size also limits its cells.
  ignore_last_delimiters: MAX_COLUMNS,
  max_record_size: MAX_ROW_BYTES,
};

const UNCLOSED_QUOTE = 'A quotation mark opens this cell and none closes it';

/** Reads text whose cells are separated by commas, tabs or semicolons. */
export function readCsvGrid(bytes: Uint8Array): Grid {
  const text = decodeText(bytes).replace(DELIMITER_HINT, '');
  const delimiter = findDelimiter(text);
  // People who write a file by hand leave marks such as that of 27" unescaped.
  return parseGrid(text, delimiter, 'strict') ?? parseGrid(text, delimiter, 'lenient') ?? [];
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

/** Null when strict quoting meets a stray quotation mark. */
function parseGrid(text: string, delimiter: string, quoting: 'strict' | 'lenient'): Grid | null {
  const grid: Grid = [];
  let rowsRead = 0;

  function fault(column: number, reason: string) {
    const header = grid.slice(0, HEADER_SEARCH_ROWS).find(({ cells }) => countColumnNames(cells) > 1);
    return malformedFile(rowsRead + 1, header?.cells[column]?.trim() || `column ${column + 1}`, reason);
  }

  function keep(cells: string[]): null {
    // Leniency would let a stray mark further down close the cell, and swallow the rows between.
    const runaway = quoting === 'lenient' ? cells.findIndex((cell) => /^"[^\r\n]*[\r\n]/.test(cell)) : -1;
    if (runaway >= 0) throw fault(runaway, UNCLOSED_QUOTE);
    rowsRead++;
    if (!cells.every(isBlank)) grid.push({ row_number: rowsRead, cells });
    if (grid.length > MAX_IMPORT_ROWS + HEADER_SEARCH_ROWS || rowsRead > MAX_SHEET_ROWS) throw tooManyRows();
    return null;
  }

  try {
    parse(text, { ...OPTIONS, delimiter, relax_quotes: quoting === 'lenient', on_record: keep });
    return grid;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const column = Number(error.index);
    if (error.code === 'CSV_QUOTE_NOT_CLOSED') throw fault(column, UNCLOSED_QUOTE);
    if (error.code === 'CSV_MAX_RECORD_SIZE')
      throw fault(column, 'The row is over 1 MB, or a quotation mark is never closed');
    if (quoting === 'strict') return null;
    throw fault(column, `Not valid CSV (${error.code})`);
  }
}

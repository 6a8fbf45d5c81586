import { CsvError, parse } from 'csv-parse/sync';
import { decodeText } from '../../core/decode-text.ts';
import { AppError } from '../../core/errors.ts';
import { FILE_FAULTS } from '../../core/import-wording.ts';
import { DELIMITER_HINT, isRunawayCell, malformedFile } from '../../core/text-files.ts';
import { columnOf, type Column } from './label-words.ts';

export type LabelRow = Record<Column, string> & { row: number };

const DELIMITERS = [',', '\t', ';', '|', '，'];
const REQUIRED: Column[] = ['domain', 'label', 'language'];
const HEADER_SEARCH_ROWS = 20;
// Blank ones too. The parser builds an error for each row of another width, so a million of them take minutes.
const MAX_RECORDS = 50_000;
const WORKBOOK_SIGNATURES = ['PK\x03\x04', '\xD0\xCF\x11\xE0'];
// A comment, or the fence around a table copied from a chat.
const NOT_A_ROW = /^(#|```)/;

const UNCLOSED_QUOTE = FILE_FAULTS.UNCLOSED_QUOTE.en;

const clean = (cell: string) => cell.replace(/\p{Default_Ignorable_Code_Point}/gu, '').trim();
const isHeader = (cells: string[]) => REQUIRED.every((column) => cells.some((cell) => columnOf(cell) === column));

/** The rows below the header that say something, numbered as a spreadsheet shows them. */
export function readLabelRows(bytes: Buffer): LabelRow[] {
  if (WORKBOOK_SIGNATURES.includes(bytes.toString('latin1', 0, 4))) {
    throw new AppError('unsupported', 'UNSUPPORTED_FILE', 'This is a workbook or an archive. Save the labels as CSV.');
  }
  const text = decodeText(bytes).text.replace(DELIMITER_HINT, '');
  const records = parseRecords(text, findDelimiter(text));
  const headerIndex = records.findIndex(isHeader);
  if (headerIndex < 0) throw noHeader([]);
  const columns = (records[headerIndex] ?? []).map(columnOf);
  const twice = columns.find((column, index) => column && columns.indexOf(column) < index);
  if (twice) throw malformedFile(headerIndex + 1, twice, 'Two columns have this meaning. Rename or remove one');

  return records.flatMap((cells, index) => {
    if (index <= headerIndex || NOT_A_ROW.test(cells[0] ?? '') || isHeader(cells)) return [];
    const cell = (column: Column) => cells[columns.indexOf(column)] ?? '';
    if (cells.every((text) => text === '')) return [];
    const [domain, label, language] = [cell('domain'), cell('label'), cell('language')];
    return { row: index + 1, domain, label, language, labelled_by: cell('labelled_by') };
  });
}

function noHeader(found: (Column | undefined)[]): AppError {
  const missing = REQUIRED.filter((column) => !found.includes(column)).join(', ');
  const message = `The header lacks ${missing}. Begin the file with: domain,label,language,labelled_by`;
  return new AppError('invalid', 'MISSING_COLUMNS', message);
}

/** The one that brings out the header. */
function findDelimiter(text: string): string {
  const lines = text.replaceAll('"', '').split(/[\r\n]+/, HEADER_SEARCH_ROWS);
  let nearest: Column[] = [];
  for (const line of lines) {
    for (const delimiter of DELIMITERS) {
      const cells = line.split(delimiter).map(clean);
      if (isHeader(cells)) return delimiter;
      const found = cells.flatMap((cell) => columnOf(cell) ?? []);
      if (found.length > nearest.length) nearest = found;
    }
  }
  throw noHeader(nearest);
}

function parseRecords(text: string, delimiter: string): string[][] {
  let records: string[][];
  try {
    const record_delimiter = ['\r\n', '\n', '\r'];
    const leniency = { relax_column_count: true, relax_quotes: true, ltrim: true };
    records = parse(text, { delimiter, record_delimiter, ...leniency, to: MAX_RECORDS + 1 });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const reason = error.code === 'CSV_QUOTE_NOT_CLOSED' ? UNCLOSED_QUOTE : `Not valid CSV (${error.code})`;
    throw malformedFile(Number(error.records) + 1, `column ${Number(error.index) + 1}`, reason);
  }
  if (records.length > MAX_RECORDS) {
    throw new AppError(
      'too_large',
      'TOO_MANY_ROWS',
      `The file has more than ${MAX_RECORDS} rows, blank ones included.`,
    );
  }
  return records.map((cells, index) => {
    const runaway = cells.findIndex(isRunawayCell);
    if (runaway >= 0) throw malformedFile(index + 1, `column ${runaway + 1}`, UNCLOSED_QUOTE);
    return cells.map(clean);
  });
}

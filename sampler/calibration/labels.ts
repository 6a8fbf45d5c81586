import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { CsvError, parse } from 'csv-parse/sync';
import { AppError } from '../../core/errors.ts';
import { FILE_FAULTS } from '../../core/import-wording.ts';
import { decodeText, DELIMITER_HINT, isRunawayCell, malformedFile } from '../../core/text-files.ts';
import type { GateLanguage, Label } from '../contracts/calibration.ts';
import { notAHostName, toHostName } from '../host-name.ts';
import { columnOf, labellerOf, labelOf, languageOf, type Column, type Labeller } from './label-words.ts';

export interface LabelledDomain {
  domain: string;
  label: Label;
  language: GateLanguage;
  labelled_by: Labeller;
}

const MAX_LABEL_BYTES = 5 * 1024 * 1024;
const MAX_LABEL_ROWS = 20_000;
const SHOWN_ERRORS = 50;
const HOME_PAGE_URL = /^https?:\/\/([^/]+)\/?$/i;

/** Reads no further than one byte past the limit. */
export const readLabelFile = async (path: string): Promise<LabelledDomain[]> =>
  readLabels(await buffer(createReadStream(path, { end: MAX_LABEL_BYTES })));

/** Each domain once. Any faulty row refuses the file, since a dropped label would bend the rates. */
export function readLabels(bytes: Buffer): LabelledDomain[] {
  if (bytes.length > MAX_LABEL_BYTES) throw new AppError('too_large', 'FILE_TOO_LARGE', 'The file is over 5 MB.');
  const rows = readLabelRows(bytes);
  if (rows.length === 0) throw new AppError('invalid', 'EMPTY_FILE', 'The file has a header and no domains.');
  if (rows.length > MAX_LABEL_ROWS) {
    throw new AppError('too_large', 'TOO_MANY_ROWS', `The file has more than ${MAX_LABEL_ROWS} rows.`);
  }

  const errors: string[] = [];
  const firstRows = new Map<string, { row: number; entry: LabelledDomain }>();
  for (const row of rows) {
    const refuse = (reason: string) => errors.push(`Row ${row.row}: ${reason}.`);
    const entry = parseRow(row, refuse);
    if (!entry) continue;
    const first = firstRows.get(entry.domain);
    if (!first) firstRows.set(entry.domain, { row: row.row, entry });
    else if (first.entry.label !== entry.label || first.entry.language !== entry.language) {
      refuse(`${entry.domain} has another label or language in row ${first.row}`);
    } else if (entry.labelled_by === 'human') first.entry = entry;
  }
  if (errors.length > 0) {
    const more = errors.length > SHOWN_ERRORS ? [`And ${errors.length - SHOWN_ERRORS} more.`] : [];
    throw new AppError(
      'invalid',
      'INVALID_ROWS',
      ['Fix these rows.', ...errors.slice(0, SHOWN_ERRORS), ...more].join('\n'),
    );
  }
  return [...firstRows.values()].map(({ entry }) => entry);
}

function parseRow(row: LabelRow, refuse: (reason: string) => void): LabelledDomain | null {
  const domain = toHostName(row.domain.replace(HOME_PAGE_URL, '$1'));
  const [label, language, labelled_by] = [labelOf(row.label), languageOf(row.language), labellerOf(row.labelled_by)];
  const quoted = (text: string) => JSON.stringify(text.slice(0, 60));
  if (!domain) refuse(notAHostName(row.domain));
  if (!label) refuse(`the label ${quoted(row.label)} is not csr, partial or ssr`);
  if (!language) refuse(`the language ${quoted(row.language)} is not zh, en, ja or ko`);
  if (!labelled_by) refuse(`labelled_by ${quoted(row.labelled_by)} is not human, model or empty`);
  return domain && label && language && labelled_by ? { domain, label, language, labelled_by } : null;
}

type LabelRow = Record<Column, string> & { row: number };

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
function readLabelRows(bytes: Buffer): LabelRow[] {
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

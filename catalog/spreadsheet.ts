import { PassThrough, Readable } from 'node:stream';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import type { SpreadsheetFormat } from '../core/contracts/exports.ts';
import { chunksOf } from '../infra/batches.ts';

export type Cell = string | number | boolean | null;

export interface Sheet {
  /** The file's name, without its ending. */
  name: string;
  header: string[];
  /** Rows, some at a time, so that a large sheet is never whole in memory. */
  pages: AsyncIterable<Cell[][]> | Iterable<Cell[][]>;
}

export const pagesOf = (rows: Cell[][]): Iterable<Cell[][]> => chunksOf(rows);

export const writeSpreadsheet = (sheet: Sheet, format: SpreadsheetFormat): Readable =>
  format === 'csv' ? Readable.from(csvText(sheet), { objectMode: false }) : workbookStream(sheet);

// A spreadsheet would run these as formulas. An apostrophe is itself escaped, so that an import can undo this exactly.
const escapeFormula = (text: string): string => (/^[=+\-@\t\r']/.test(text) ? `'${text}` : text);
const CSV_OPTIONS = {
  record_delimiter: 'windows',
  quoted_match: /[\r\n;\t]/,
  cast: { string: escapeFormula, boolean: String },
} as const;

async function* csvText({ header, pages }: Sheet): AsyncGenerator<string> {
  // Without the byte order mark Excel reads UTF-8 in the machine's own code page.
  yield `\uFEFF${stringify([header], CSV_OPTIONS)}`;
  for await (const rows of pages) {
    yield stringify(rows, CSV_OPTIONS);
    await yieldToEventLoop();
  }
}

// A workbook spells what XML cannot hold as _xHHHH_, so text that looks like that is escaped too.
const escapeForWorkbook = (text: string): string =>
  text.replace(
    /[^\t\n -~\u0080-\uFFFD]|_(?=x[\da-f]{4}_)/gi,
    (unit) => `_x${unit.charCodeAt(0).toString(16).padStart(4, '0').toUpperCase()}_`,
  );

function workbookStream(sheet: Sheet): Readable {
  const output = new PassThrough();
  fillWorkbook(sheet, output).catch((error: Error) => output.destroy(error));
  return output;
}

async function fillWorkbook({ header, pages }: Sheet, output: PassThrough): Promise<void> {
  const { default: excel } = await import('exceljs');
  const workbook = new excel.stream.xlsx.WorkbookWriter({ stream: output, useSharedStrings: true, useStyles: true });
  const worksheet = workbook.addWorksheet('Sheet1', { views: [{ state: 'frozen', ySplit: 1 }] });
  worksheet.columns = header.map(() => ({ width: 20 }));
  // Text goes in as a string cell, which is never a formula, whatever it starts with.
  const addRow = (cells: Cell[]) =>
    worksheet.addRow(cells.map((cell) => (typeof cell === 'string' ? escapeForWorkbook(cell) : cell)));

  const headerRow = addRow(header);
  headerRow.font = { bold: true };
  headerRow.commit();
  for await (const rows of pages) {
    if (output.destroyed) return;
    for (const row of rows) addRow(row).commit();
    await yieldToEventLoop();
  }
  await workbook.commit();
}

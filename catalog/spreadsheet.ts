import { PassThrough, Readable } from 'node:stream';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import type { SpreadsheetFormat } from '../core/contracts/exports.ts';
import { chunksOf } from '../infra/batches.ts';

/** A day, or a time as the API gives it. CSV has that text, and a workbook has a date on Singapore's clock. */
interface DateCell {
  date: string;
}

export type Cell = string | number | boolean | null | DateCell;

const isDate = (cell: Cell): cell is DateCell => typeof cell === 'object' && cell !== null;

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
  cast: { string: escapeFormula, boolean: String, object: ({ date }: Partial<DateCell>) => date ?? '' },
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

// A workbook has no time zones, counts wrongly before March 1900, and stops at milliseconds.
const FIRST_WORKBOOK_DAY = '1900-03-01';
const WALL_CLOCK = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d:\d\d)(\.\d{3})0*\+08:00)?$/;

/** What a workbook cannot hold exactly stays text. */
function workbookDate({ date }: DateCell): { value: Date | string; numFmt?: string } {
  const [, day, time, fraction = '.000'] = WALL_CLOCK.exec(date) ?? [];
  if (!day || day < FIRST_WORKBOOK_DAY) return { value: date };
  return {
    value: new Date(`${day}T${time ?? '00:00:00'}${fraction}Z`),
    numFmt: `yyyy-mm-dd${time ? ' hh:mm:ss' : ''}${fraction === '.000' ? '' : '.000'}`,
  };
}

function workbookStream(sheet: Sheet): Readable {
  const output = new PassThrough();
  fillWorkbook(sheet, output).catch((error: Error) => output.destroy(error));
  return output;
}

async function fillWorkbook({ header, pages }: Sheet, output: PassThrough): Promise<void> {
  const { default: excel } = await import('exceljs');
  const workbook = new excel.stream.xlsx.WorkbookWriter({ stream: output, useSharedStrings: true, useStyles: true });
  const worksheet = workbook.addWorksheet('Sheet1', { views: [{ state: 'frozen', ySplit: 1 }] });
  worksheet.columns = header.map(() => ({ width: 23 }));
  // Text goes in as a string cell, which is never a formula, whatever it starts with.
  function addRow(cells: Cell[]) {
    const row = worksheet.addRow([]);
    for (const [index, cell] of cells.entries()) {
      if (isDate(cell)) Object.assign(row.getCell(index + 1), workbookDate(cell));
      else row.getCell(index + 1).value = typeof cell === 'string' ? escapeForWorkbook(cell) : cell;
    }
    return row;
  }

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

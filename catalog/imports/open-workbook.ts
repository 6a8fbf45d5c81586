import * as XLSX from '@e965/xlsx';
import { MAX_IMPORT_ROWS } from '../../core/contracts/imports.ts';
import { AppError, messageOf } from '../../core/errors.ts';
import { headerIndexOf } from './columns.ts';
import { encryptedFile, HEADER_SEARCH_ROWS, tooManyRows, unsupportedFile } from './grid.ts';
import { loadRegionalDates, mendHtml, mendPart, mendXml } from './mend-workbook.ts';
import { sheetGrid } from './sheet-grid.ts';
import { unpackWorkbook } from './unpack-workbook.ts';

/** Exported by the library, but missing from its types. */
interface Containers {
  parse_zip(container: object, options: XLSX.ParsingOptions): XLSX.WorkBook;
  parse_xlscfb(container: object, options: XLSX.ParsingOptions): XLSX.WorkBook;
  CFB: {
    read(bytes: Buffer, options: { type: 'buffer' }): object;
    find(container: object, name: string): object | null;
    utils: { cfb_new(): object; cfb_add(container: object, path: string, content: Buffer): void };
  };
}
const library = XLSX as unknown as Containers;

const OPTIONS: XLSX.ParsingOptions = {
  dense: true,
  cellHTML: false,
  cellText: false,
  cellNF: true,
  // Keeps a formula that has no result.
  sheetStubs: true,
  // Text in an HTML table stays text.
  raw: true,
};

/** Enough to reach the header, with blank rows above it. */
const TOP_ROWS = 1000;
const FILLED_XLSX_ROW = /(?:[^>]<\/(?:\w+:)?[vt]>)(?:.*?<\/(?:\w+:)?row>|.*)/gs;
const MARKUP_ROW = /<\/(?:tr|(?:\w+:)?Row)>/gi;

export type WorkbookFile = { format: 'xlsx' | 'xls'; bytes: Buffer } | { format: 'markup'; text: string };

export async function openWorkbook(file: WorkbookFile): Promise<XLSX.WorkBook> {
  try {
    const workbook =
      file.format === 'markup' ? openMarkup(file.text) : await (file.format === 'xls' ? openXls : openXlsx)(file.bytes);
    // The library leaves out a sheet that it cannot read.
    const lost = workbook.SheetNames.find((name) => !workbook.Sheets[name]);
    if (lost !== undefined) throw new Error(`sheet ${lost} is unreadable`);
    return workbook;
  } catch (error) {
    if (error instanceof AppError) throw error;
    if (/password|encrypt/i.test(messageOf(error))) throw encryptedFile();
    const message = `The workbook is damaged (${messageOf(error).slice(0, 200)}). Open it and save it again.`;
    throw new AppError('invalid', 'DAMAGED_FILE', message);
  }
}

async function openXlsx(bytes: Buffer): Promise<XLSX.WorkBook> {
  if (!bytes.includes('xl/') && !bytes.includes('xl\\'))
    throw unsupportedFile('a zip archive that is no Excel workbook');
  if (bytes.includes('xl/workbook.bin')) throw unsupportedFile('a binary workbook (.xlsb)');
  // The library's own unzipping has no limit, so it is handed the parts.
  const container = library.CFB.utils.cfb_new();
  let mostRows = 0;
  for (const [path, part] of await unpackWorkbook(bytes)) {
    // A theme holds only colours and fonts, and the library refuses some.
    if (/\/theme\//i.test(path)) continue;
    library.CFB.utils.cfb_add(container, path, mendPart(path, part));
    if (!/worksheets\/[^/]+$/i.test(path)) continue;
    mostRows = Math.max(mostRows, countMatches(part.toString('latin1'), FILLED_XLSX_ROW));
  }
  // Which rows are hidden is read only along with the styles.
  return readWithinLimit(mostRows, (options) => library.parse_zip(container, { ...options, cellStyles: true }));
}

/** A sheet of this format ends at row 65,536, so it cannot pass the limit. */
async function openXls(bytes: Buffer): Promise<XLSX.WorkBook> {
  const container = library.CFB.read(bytes, { type: 'buffer' });
  const has = (name: string) => library.CFB.find(container, name) !== null;
  if (has('EncryptedPackage')) throw encryptedFile();
  if (!has('Workbook') && !has('Book')) throw unsupportedFile('an Office file that is no Excel workbook');
  // Excel 95 keeps its text in a code page.
  XLSX.set_cptable(await import('@e965/xlsx/dist/cpexcel.full.mjs'));
  loadRegionalDates();
  return library.parse_xlscfb(container, { ...OPTIONS });
}

/** The HTML tables and the XML Spreadsheet 2003 that some programs name `.xls`. */
function openMarkup(text: string): XLSX.WorkBook {
  const isXml = /<(?:\w+:)?Workbook[^>]+office:spreadsheet/.test(text.slice(0, 4096));
  const start = text.search(isXml ? /</ : /<table/i);
  if (start < 0) throw unsupportedFile('a web page or XML without a table');
  const rows = countMatches(text, MARKUP_ROW);
  const mended = (isXml ? mendXml : mendHtml)(text.slice(start));
  return readWithinLimit(rows, (options) => XLSX.read(mended, { ...options, type: 'string' }));
}

/** Takes a global pattern that never matches empty text. */
function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  for (pattern.lastIndex = 0; pattern.test(text);) count++;
  return count;
}

/** Refuses by a quick count of filled rows, before they are parsed. In a close case the header's place decides. */
function readWithinLimit(filledRows: number, read: (options: XLSX.ParsingOptions) => XLSX.WorkBook): XLSX.WorkBook {
  const aboveLimit = filledRows - MAX_IMPORT_ROWS;
  if (aboveLimit > HEADER_SEARCH_ROWS) throw tooManyRows();
  if (aboveLimit > 1) {
    const top = read({ ...OPTIONS, sheetRows: TOP_ROWS });
    if (top.SheetNames.every((name) => headerIndexOf(sheetGrid(top, name)) + 1 < aboveLimit)) throw tooManyRows();
  }
  return read({ ...OPTIONS });
}

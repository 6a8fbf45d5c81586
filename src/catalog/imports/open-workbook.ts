import * as XLSX from '@e965/xlsx';
import { AppError, messageOf } from '../../core/errors.ts';
import { refuseIfTooLong, TOP_ROWS } from './row-limit.ts';
import { countMatches } from '../../core/text-files.ts';
import { encryptedFile, unsupportedFile } from './grid.ts';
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
    library.CFB.utils.cfb_add(container, path, part);
    if (!/worksheets\/[^/]+$/i.test(path)) continue;
    mostRows = Math.max(mostRows, countMatches(part.toString('latin1'), FILLED_XLSX_ROW));
  }
  return readWithinLimit(mostRows, (options) => library.parse_zip(container, options));
}

/** A sheet of this format ends at row 65,536, so it cannot pass the limit. */
async function openXls(bytes: Buffer): Promise<XLSX.WorkBook> {
  const container = library.CFB.read(bytes, { type: 'buffer' });
  const has = (name: string) => library.CFB.find(container, name) !== null;
  if (has('EncryptedPackage')) throw encryptedFile();
  if (!has('Workbook') && !has('Book')) throw unsupportedFile('an Office file that is no Excel workbook');
  // Excel 95 keeps its text in a code page.
  XLSX.set_cptable(await import('@e965/xlsx/dist/cpexcel.full.mjs'));
  return library.parse_xlscfb(container, { ...OPTIONS });
}

/** The HTML tables and the XML Spreadsheet 2003 that some programs name `.xls`. */
function openMarkup(text: string): XLSX.WorkBook {
  const isXml = /<(?:\w+:)?Workbook[^>]+office:spreadsheet/.test(text.slice(0, 4096));
  const start = text.search(isXml ? /</ : /<table/i);
  if (start < 0) throw unsupportedFile('a web page or XML without a table');
  const rows = countMatches(text, MARKUP_ROW);
  return readWithinLimit(rows, (options) => XLSX.read(text.slice(start), { ...options, type: 'string' }));
}

function readWithinLimit(rows: number, read: (options: XLSX.ParsingOptions) => XLSX.WorkBook): XLSX.WorkBook {
  refuseIfTooLong(rows, () => Object.values(read({ ...OPTIONS, sheetRows: TOP_ROWS }).Sheets).map(sheetGrid));
  return read({ ...OPTIONS });
}

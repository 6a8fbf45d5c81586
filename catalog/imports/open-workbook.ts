import { promisify } from 'node:util';
import { crc32, inflateRawSync } from 'node:zlib';
import * as XLSX from '@e965/xlsx';
import { SSF } from '@e965/xlsx';
import { decodeHTMLStrict, escapeUTF8 } from 'entities';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { MAX_IMPORT_ROWS, MAX_UNPACKED_BYTES } from '../../core/contracts/imports.ts';
import { AppError, messageOf } from '../../core/errors.ts';
import { headerIndexOf } from './columns.ts';
import { encryptedFile, HEADER_SEARCH_ROWS, tooManyRows, unsupportedFile } from './grid.ts';
import { sheetGrid } from './sheet-grid.ts';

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
    library.CFB.utils.cfb_add(container, path, repairPart(path, part));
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
  const repaired = (isXml ? repairXml : repairHtml)(text.slice(start));
  return readWithinLimit(rows, (options) => XLSX.read(repaired, { ...options, type: 'string' }));
}

/** Takes a global pattern that never matches empty text. */
function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  for (pattern.lastIndex = 0; pattern.test(text);) count++;
  return count;
}

/** Refuses by a quick count of filled rows, before they are parsed. In a close case the header's position decides. */
function readWithinLimit(filledRows: number, read: (options: XLSX.ParsingOptions) => XLSX.WorkBook): XLSX.WorkBook {
  const aboveLimit = filledRows - MAX_IMPORT_ROWS;
  if (aboveLimit > HEADER_SEARCH_ROWS) throw tooManyRows();
  if (aboveLimit > 1) {
    const top = read({ ...OPTIONS, sheetRows: TOP_ROWS });
    if (top.SheetNames.every((name) => headerIndexOf(sheetGrid(top, name)) + 1 < aboveLimit)) throw tooManyRows();
  }
  return read({ ...OPTIONS });
}

const MAX_PARTS = 5000;
const DEFLATED = 8;
// Pictures and other attachments hold no cells, and stay packed.
const NEEDED_PART = /\.(xml|rels)$/i;

const tooLarge = (what: string): AppError =>
  new AppError('too_large', 'WORKBOOK_TOO_LARGE', `A workbook may ${what}. Split it, or save the sheet as CSV.`);

/** The XML parts of a zip archive, by path. The sizes that the archive declares play no part in the limit. */
async function unpackWorkbook(bytes: Buffer): Promise<Map<string, Buffer>> {
  const open = promisify<Buffer, yauzl.Options, ZipFile>(yauzl.fromBuffer);
  const zip = await open(bytes, { validateEntrySizes: false });
  const parts = new Map<string, Buffer>();
  let room = MAX_UNPACKED_BYTES;
  for (const entry of await entriesOf(zip)) {
    if (!NEEDED_PART.test(entry.fileName)) continue;
    if (entry.isEncrypted()) throw encryptedFile();
    const packed = packedBytesOf(bytes, entry);
    const part = entry.compressionMethod === DEFLATED ? inflateWithin(packed, room) : packed;
    if (!part || part.length > room) throw tooLarge(`unpack to at most ${MAX_UNPACKED_BYTES / 1024 ** 2} MB`);
    if (crc32(part) !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
    room -= part.length;
    parts.set(entry.fileName, part);
  }
  return parts;
}

const entriesOf = (zip: ZipFile): Promise<Entry[]> =>
  new Promise((resolve, reject) => {
    const entries: Entry[] = [];
    zip.on('error', reject).on('end', () => resolve(entries));
    zip.on('entry', (entry: Entry) => {
      if (entries.push(entry) <= MAX_PARTS) return;
      zip.close();
      reject(tooLarge(`have at most ${MAX_PARTS} parts`));
    });
  });

/** An entry's data follows its local header: 30 bytes, of which the last four give the lengths of two more fields. */
function packedBytesOf(archive: Buffer, { relativeOffsetOfLocalHeader: header, compressedSize }: Entry): Buffer {
  const start = header + 30 + archive.readUInt16LE(header + 26) + archive.readUInt16LE(header + 28);
  return archive.subarray(start, start + compressedSize);
}

function inflateWithin(packed: Buffer, room: number): Buffer | null {
  try {
    return inflateRawSync(packed, { maxOutputLength: room + 1, chunkSize: 256 * 1024 });
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** The built-in date and time formats of East Asian and Thai Excel, which a file uses without defining them. */
const REGIONAL_DATES = new Set([...range(27, 36), ...range(50, 58), ...range(71, 81)]);
const PLAIN_DATE = { id: 14, format: 'm/d/yy' };

/** Needed before each .xls, because the library resets its formats whenever it opens an .xlsx. */
function loadRegionalDates(): void {
  for (const id of REGIONAL_DATES) (SSF as { load(format: string, id: number): void }).load(PLAIN_DATE.format, id);
}

function repairStyles(xml: string): string {
  const definitions = xml.matchAll(/<(?:\w+:)?numFmt\s[^<>]*?numFmtId=["'](\d+)/g);
  const defined = new Set(Array.from(definitions, ([, id]) => id));
  return xml.replace(/(?<=numFmtId=["'])\d+/g, (id) =>
    REGIONAL_DATES.has(Number(id)) && !defined.has(id) ? String(PLAIN_DATE.id) : id,
  );
}

/** The library keeps only 16 bits of a numbered character such as `&#127936;`, and 8 in a formula's result. */
const repairXml = (xml: string): string =>
  xml.replace(/<!\[CDATA\[.*?(?:\]\]>|$)|&#(\d{1,8}|x[\da-f]{1,8});/gis, (match, number: string | undefined) => {
    const point = Number(`0${number}`);
    const isSurrogate = point >= 0xd800 && point <= 0xdfff;
    return point > 0x7f && point <= 0x10ffff && !isSurrogate ? String.fromCodePoint(point) : match;
  });

/** Rewrites whatever the spreadsheet library would misread in one part of an .xlsx. */
function repairPart(path: string, part: Buffer): Buffer {
  if (/styles\.xml$/i.test(path)) return Buffer.from(repairStyles(part.toString('latin1')), 'latin1');
  return part.includes('&#') ? Buffer.from(repairXml(part.toString())) : part;
}

/** The library knows only `&nbsp;` and the entities of HTML's own marks, so those stay. */
const repairHtml = (html: string): string =>
  html.replace(/&(?!nbsp;)#?\w{1,32};/gi, (entity) => escapeUTF8(decodeHTMLStrict(entity)));

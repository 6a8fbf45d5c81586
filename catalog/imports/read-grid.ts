import type { ImportErrorCode } from '../../core/contracts/imports.ts';
import { decodeText } from '../../core/decode-text.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { readCsvGrid } from './csv-grid.ts';
import { unsupportedFile, type Grid } from './grid.ts';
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
export async function readGrid(
  { bytes, sheet = null, encoding: given }: ListFile,
  sourceType: SourceType,
): Promise<{ grid: Grid; encoding: string | null }> {
  const file = identify(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), given);
  const encoding = 'encoding' in file ? file.encoding : null;
  const grid = file.format === 'csv' ? readCsvGrid(file.text) : await readSheet(file, sourceType, sheet);
  const isUnicode = encoding === null || encoding.startsWith('utf');
  for (const row of grid) {
    row.cells.forEach((cell, column) => {
      const fault = SUSPECT.test(cell) && faultOf(cell.trim(), isUnicode);
      if (fault) (row.faults ??= {})[column] ??= fault;
    });
  }
  return { grid, encoding };
}

async function readSheet(file: WorkbookFile, sourceType: SourceType, sheet: string | null): Promise<Grid> {
  // The spreadsheet library is large, and CSV does without it.
  const [{ openWorkbook }, { chooseSheet }] = await Promise.all([
    import('./open-workbook.ts'),
    import('./choose-sheet.ts'),
  ]);
  return chooseSheet(await openWorkbook(file), sourceType, sheet);
}

/** What a program left in place of a cell's text. */
function faultOf(text: string, isUnicode: boolean): ImportErrorCode | undefined {
  if (text.includes('\uFFFD')) return 'BROKEN_TEXT';
  if (ERROR_VALUE.test(text)) return 'FORMULA_ERROR';
  return ALL_LOST.test(text) || (!isUnicode && WORD_LOST.test(text)) ? 'LOST_TEXT' : undefined;
}

import type { SourceType } from '../../core/vocabulary.ts';
import { decodeText } from '../../storage/decode-text.ts';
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

/** Tells a file's format by its content, never by its name. */
function identify(bytes: Buffer): WorkbookFile | { format: 'csv'; text: string } {
  const opening = bytes.toString('latin1', 0, 16);
  if (opening.startsWith('PK\x03\x04')) return { format: 'xlsx', bytes };
  if (opening.startsWith('\xD0\xCF\x11\xE0')) return { format: 'xls', bytes };
  const other = OTHER_FILES.find(([signature]) => opening.startsWith(signature));
  if (other) throw unsupportedFile(other[1]);
  const text = decodeText(bytes);
  return { format: MARKUP.test(text) ? 'markup' : 'csv', text };
}

export async function readGrid(bytes: Uint8Array, sourceType: SourceType, sheet: string | null): Promise<Grid> {
  const file = identify(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  if (file.format === 'csv') return readCsvGrid(file.text);
  // The spreadsheet library is large, and CSV does without it.
  const [{ openWorkbook }, { chooseSheet }] = await Promise.all([
    import('./open-workbook.ts'),
    import('./choose-sheet.ts'),
  ]);
  return chooseSheet(await openWorkbook(file), sourceType, sheet);
}

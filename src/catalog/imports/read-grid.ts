import { AppError } from '../../core/errors.ts';
import { readCsvGrid } from './csv-grid.ts';
import type { Grid } from './grid.ts';

// The first bytes of a zip archive (.xlsx) and of a compound file (.xls).
const WORKBOOK_SIGNATURES = ['504b0304', 'd0cf11e0'];

/** Tells a file's format by its content, never by its name. */
export function readGrid(bytes: Uint8Array): Grid {
  if (WORKBOOK_SIGNATURES.includes(Buffer.from(bytes.subarray(0, 4)).toString('hex'))) {
    throw new AppError('unsupported', 'UNSUPPORTED_FILE', 'This is a workbook or an archive. Save the sheet as CSV.');
  }
  return readCsvGrid(bytes);
}

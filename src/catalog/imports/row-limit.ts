import { MAX_IMPORT_ROWS } from '../../core/contracts/imports.ts';
import { headerIndexOf } from './columns.ts';
import { HEADER_SEARCH_ROWS, tooManyRows, type Grid } from './grid.ts';

/** Enough to reach the header, with blank rows above it. */
export const TOP_ROWS = 1000;

/** Refuses by a quick count of filled rows, before they are parsed. In a close case the header's place decides. */
export function refuseIfTooLong(filledRows: number, readTops: () => Grid[]): void {
  const aboveLimit = filledRows - MAX_IMPORT_ROWS;
  if (aboveLimit <= 1) return;
  if (aboveLimit > HEADER_SEARCH_ROWS || readTops().every((top) => headerIndexOf(top) + 1 < aboveLimit)) {
    throw tooManyRows();
  }
}

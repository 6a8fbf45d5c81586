import type { WorkBook } from '@e965/xlsx';
import { AppError } from '../../core/errors.ts';
import { toStorableText } from '../../core/text.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { countColumnNames, hasList, headerIndexOf } from './columns.ts';
import type { Grid } from './grid.ts';
import { sheetGrid } from './sheet-grid.ts';

/** The sheet that was asked for, or else the one visible sheet that holds this type of list. */
export function chooseSheet(workbook: WorkBook, sourceType: SourceType, wanted: string | null): Grid {
  const gridOf = (name: string): Grid => sheetGrid(workbook, name);
  if (wanted !== null) {
    if (workbook.SheetNames.includes(wanted)) return gridOf(wanted);
    throw sheetError('SHEET_NOT_FOUND', `There is no sheet ${wanted}. The workbook has`, workbook.SheetNames);
  }
  const visible = workbook.SheetNames.filter((_, index) => !workbook.Workbook?.Sheets?.[index]?.Hidden);
  const sheets = visible.map((name) => ({ name, grid: gridOf(name) }));
  const lists = sheets.filter(({ grid }) => hasList(grid, sourceType));
  if (lists.length > 1) {
    const names = lists.map(({ name }) => name);
    throw sheetError('SEVERAL_SHEETS', 'Several sheets hold a list. Keep one, or give its name as `sheet`', names);
  }
  // Without a list, the sheet that comes closest gives the most useful refusal.
  const closeness = (grid: Grid) => (grid.length === 0 ? -1 : countColumnNames(grid[headerIndexOf(grid)]?.cells ?? []));
  return lists[0]?.grid ?? sheets.map(({ grid }) => grid).sort((a, b) => closeness(b) - closeness(a))[0] ?? [];
}

function sheetError(code: string, message: string, names: string[]): AppError {
  const sheets = names.map(toStorableText);
  return new AppError('invalid', code, `${message}: ${sheets.join(', ')}.`, { sheets });
}

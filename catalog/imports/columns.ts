import type { AppError } from '../../core/errors.ts';
import { CHINESE_COLUMNS, type Field } from '../../core/import-wording.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import { SOURCE_TYPES, type SourceType } from '../../core/vocabulary.ts';
import { HEADER_SEARCH_ROWS, isBlank, malformedList, type Grid, type GridRow } from './grid.ts';

/** Beside each field's own name and its Chinese one. */
const ALIASES: Partial<Record<Field, string[]>> = {
  package: ['package_id', 'package_name', '策略包名称', '策略包 ID'],
  package_owner: ['负责人'],
  package_description: ['策略包说明'],
  query_text: ['query', '搜索词'],
  account_url: ['url', '账号原始 URL', '账号链接'],
  account_name: ['name'],
  schedule_period: ['调度执行周期'],
  category_l3: ['三级类目'],
  source_id: ['query_id', 'account_id'],
};

const SETTINGS: Field[] = ['platform', 'schedule_period', 'category_l1', 'category_l2', 'category_l3'];
const REQUIRED: Record<SourceType, Field[]> = {
  query: ['query_text', ...SETTINGS],
  account: ['account_url', 'account_name', ...SETTINGS],
};
const ENOUGH_TO_DELETE: Field[] = ['source_id', 'schedule_period'];
const SUBJECT = { query: 'query_text', account: 'account_url' } as const;
const NAMING_FIELDS: Field[] = [...Object.values(SUBJECT), 'source_id'];
const namesSource = (sourceType: SourceType, has: (fields: Field[]) => boolean): boolean =>
  has(['source_id']) || has([SUBJECT[sourceType], 'platform']);

const LONGEST_NAME = 100;
const MOST_NAMES_SHOWN = 12;

// Letter case, width, spacing and the star that marks a required column and a note in brackets do not matter.
const simplify = (name: string): string => queryKeyOf(name).replace(/(?<=.)\([^()]*\)|[ _*:-]/g, '');

const FIELD_BY_NAME = new Map(
  (Object.keys(CHINESE_COLUMNS) as Field[]).flatMap((field) =>
    [field, CHINESE_COLUMNS[field], ...(ALIASES[field] ?? [])].map((name) => [simplify(name), field] as const),
  ),
);

export const fieldOf = (name: string): Field | undefined =>
  name.length > LONGEST_NAME ? undefined : FIELD_BY_NAME.get(simplify(name));

export const countColumnNames = (cells: string[]): number => new Set(cells.map(fieldOf).filter(Boolean)).size;

export interface Header extends GridRow {
  /** A field can have several columns, such as `package_id` and `package_name`. Unknown columns are ignored. */
  columns: Map<Field, number[]>;
}

/** The row near the top with the most column names; -1 in an empty grid. */
export function headerIndexOf(grid: Grid): number {
  const scores = grid.slice(0, HEADER_SEARCH_ROWS).map(({ cells }) => countColumnNames(cells));
  return scores.indexOf(Math.max(...scores));
}

/** Whether there are rows under a header with all the columns of this type of source, or just those that delete. */
export function hasList(grid: Grid, sourceType: SourceType, toUpdate = false): boolean {
  const index = headerIndexOf(grid);
  const fields = new Set(grid[index]?.cells.map(fieldOf));
  const isOtherList = fields.has(sourceType === 'query' ? 'account_url' : 'query_text');
  const has = (needed: Field[]) => needed.every((field) => fields.has(field));
  const canUpdate = toUpdate && namesSource(sourceType, has);
  return (
    index < grid.length - 1 && (has(REQUIRED[sourceType]) || ((has(ENOUGH_TO_DELETE) || canUpdate) && !isOtherList))
  );
}

/** Whether a sheet is meant as a list of either type, even if it lacks columns. */
export function looksLikeList(grid: Grid): boolean {
  const index = headerIndexOf(grid);
  const cells = grid[index]?.cells ?? [];
  const namesSources = cells.map(fieldOf).some((field) => field && NAMING_FIELDS.includes(field));
  return index < grid.length - 1 && namesSources && countColumnNames(cells) > 1;
}

/** The header must have the columns that this type of source needs. Without a type, it is that of a workbook's sheet. */
export function findHeader(grid: Grid, sourceType: SourceType | null, toUpdate = false): Header {
  const row = grid[headerIndexOf(grid)];
  if (!row) throw malformedList({ code: 'EMPTY', line: 1, field: 'file' });

  const columns = new Map<Field, number[]>();
  for (const [index, field] of row.cells.map(fieldOf).entries()) {
    if (field) columns.set(field, [...(columns.get(field) ?? []), index]);
  }
  const header = { ...row, columns };
  const has = (fields: Field[]) => fields.every((field) => columns.has(field));
  const types = sourceType ? [sourceType] : SOURCE_TYPES.filter((type) => columns.has(SUBJECT[type]));
  const [type = 'query'] = types;
  const isEnough = (one: SourceType) =>
    has(REQUIRED[one]) || has(ENOUGH_TO_DELETE) || (toUpdate && namesSource(one, has));
  if (!sourceType && !columns.has('package')) {
    throw lackOf(header, ['package', ...(isEnough(type) ? [] : missingToAdd(header, type))]);
  }
  if (![type, ...types].some(isEnough)) throw lackOf(header, missingToAdd(header, type));
  return header;
}

export const missingToAdd = ({ columns }: Header, sourceType: SourceType): Field[] =>
  REQUIRED[sourceType].filter((field) => !columns.has(field));

export function lackOf({ cells, row_number }: Header, missing: Field[]): AppError {
  const names = cells.filter((name) => !isBlank(name)).slice(0, MOST_NAMES_SHOWN);
  const found = names.map((name) => name.trim().slice(0, LONGEST_NAME).toWellFormed());
  return malformedList({ code: 'MISSING_COLUMNS', line: row_number, field: missing.join(', '), found });
}

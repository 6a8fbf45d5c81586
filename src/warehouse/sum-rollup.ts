import type { DayRange } from '../core/business-day.ts';
import type { ClickHouse } from '../storage/clickhouse.ts';
import { SUM_OF_MEASURES, type Measures } from './measures.ts';

const CATEGORIES = ['category_l1', 'category_l2', 'category_l3'] as const;
const DIMENSIONS = [
  'business_day',
  'hour',
  'package_id',
  'source_type',
  'platform',
  'source_id',
  ...CATEGORIES,
] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** Allowed values; a dimension that is left out is not narrowed. */
export type Narrowing = Partial<Record<Dimension, string[] | undefined>>;

export interface RollupQuery<By extends Dimension> {
  /** Left out, all of history is summed, which cannot be split by day or hour. */
  range?: DayRange | undefined;
  where?: Narrowing;
  by?: By[];
  /** For figures across packages, which add up to the packages that are listed. */
  withoutDeletedPackages?: boolean;
}

export const oneOrAll = (value: string | undefined): string[] | undefined => (value ? [value] : undefined);

const IN_RANGE = 'business_day BETWEEN {from: Date} AND {to: Date}';
const DELETED_PACKAGES = "(SELECT package_id FROM mirror_package FINAL WHERE status = 'deleted')";
const CURRENT_CATEGORIES = `(SELECT source_id, ${CATEGORIES.join(', ')} FROM mirror_source FINAL)`;

function smallestRollup(isRanged: boolean, isHourly: boolean, isBySource: boolean): string {
  if (!isRanged) return 'SELECT * FROM rollup_source FINAL';
  if (!isHourly) return `SELECT * FROM ${isBySource ? 'rollup_source_daily' : 'rollup_daily'} FINAL WHERE ${IN_RANGE}`;
  return isBySource
    ? `SELECT *, formatDateTime(started_at, '%H') AS hour FROM run_total FINAL WHERE ${IN_RANGE}`
    : `SELECT *, toDate(bucket) AS business_day, formatDateTime(bucket, '%H') AS hour FROM rollup_15min FINAL WHERE ${IN_RANGE}`;
}

export const conditionsOf = (where: Narrowing): string =>
  DIMENSIONS.filter((dimension) => where[dimension] !== undefined)
    .map((dimension) => `${dimension} IN {${dimension}: Array(String)}`)
    .join(' AND ') || 'true';

export const parametersOf = (range: DayRange | undefined, where: Narrowing): Record<string, unknown> => ({
  ...range,
  ...Object.fromEntries(Object.entries(where).filter(([, values]) => values !== undefined)),
});

/**
 * The one way that pages read figures: sums over the smallest rollup that has the dimensions asked for.
 * Categories and deleted packages are as of the last refresh of the mirrors.
 */
export function sumRollup<By extends Dimension = never>(
  clickhouse: ClickHouse,
  { range, where = {}, by = [], withoutDeletedPackages }: RollupQuery<By>,
): Promise<(Measures & Record<By, string>)[]> {
  const uses = (dimension: Dimension) => where[dimension] !== undefined || (by as Dimension[]).includes(dimension);
  const isByCategory = CATEGORIES.some(uses);
  return clickhouse.query(
    `SELECT ${[...by, SUM_OF_MEASURES].join(', ')}
     FROM (${smallestRollup(range !== undefined, uses('hour'), isByCategory || uses('source_id'))}) AS rollup_rows
     ${isByCategory ? `LEFT JOIN ${CURRENT_CATEGORIES} AS categories USING (source_id)` : ''}
     WHERE ${conditionsOf(where)} ${withoutDeletedPackages ? `AND package_id NOT IN ${DELETED_PACKAGES}` : ''}
     ${by.length > 0 ? `GROUP BY ${by.join(', ')}` : ''}`,
    parametersOf(range, where),
  );
}

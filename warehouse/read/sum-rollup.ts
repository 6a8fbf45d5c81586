import type { DayRange } from '../../core/business-day.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { MEASURES, type Measures } from '../model.ts';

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

/** Only the daily rollup of packages has these. */
export type SourceCounts = Record<'completed_source_count' | 'productive_source_count', number>;
type Summable = keyof Measures | keyof SourceCounts;

export interface RollupQuery<By extends Dimension, Sum extends Summable = keyof Measures> {
  /** All measures, unless fewer are named. Planning a sum costs the engine more than reading its few rows. */
  sums?: readonly Sum[];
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
  if (!isRanged) return 'rollup_source FINAL';
  if (!isHourly) return `${isBySource ? 'rollup_source_daily' : 'rollup_daily'} FINAL`;
  return isBySource
    ? `(SELECT *, formatDateTime(started_at, '%H') AS hour FROM run_total FINAL) AS hours`
    : `(SELECT *, toDate(bucket) AS business_day, formatDateTime(bucket, '%H') AS hour FROM rollup_15min FINAL) AS hours`;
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
export function sumRollup<By extends Dimension = never, Sum extends Summable = keyof Measures>(
  clickhouse: ClickHouse,
  { sums, range, where = {}, by = [], withoutDeletedPackages }: RollupQuery<By, Sum>,
): Promise<(Record<Sum, number> & Record<By, string>)[]> {
  const uses = (dimension: Dimension) => where[dimension] !== undefined || (by as Dimension[]).includes(dimension);
  const isByCategory = CATEGORIES.some(uses);
  return clickhouse.query(
    `SELECT ${[...by, ...(sums ?? MEASURES).map((name) => `sum(${name}) AS ${name}`)].join(', ')}
     FROM ${smallestRollup(range !== undefined, uses('hour'), isByCategory || uses('source_id'))}
     ${isByCategory ? `LEFT JOIN ${CURRENT_CATEGORIES} AS categories USING (source_id)` : ''}
     WHERE ${conditionsOf(where)} ${range ? `AND ${IN_RANGE}` : ''}
       ${withoutDeletedPackages ? `AND package_id NOT IN ${DELETED_PACKAGES}` : ''}
     ${by.length > 0 ? `GROUP BY ${by.join(', ')}` : ''}`,
    parametersOf(range, where),
  );
}

/** When the first or the last counting run of each package or source started, in milliseconds. */
export async function readRunTimes(
  clickhouse: ClickHouse,
  which: 'first' | 'last',
  by: 'package_id' | 'source_id',
  where: Narrowing = {},
): Promise<Map<string, number>> {
  const rows = await clickhouse.query<{ id: string; at: number }>(
    `SELECT ${by} AS id, toUnixTimestamp64Milli(${which === 'first' ? 'min(first_run_at)' : 'max(last_run_at)'}) AS at
     FROM rollup_source FINAL WHERE run_count > 0 AND ${conditionsOf(where)} GROUP BY id`,
    parametersOf(undefined, where),
  );
  return new Map(rows.map(({ id, at }) => [id, at]));
}

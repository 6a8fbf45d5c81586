// One query value, and the one statement that answers it. Every figure on a page is read through here.
import { daysOf, type DayRange } from '../../core/calendar.ts';
import { groupBy } from '../../core/collections.ts';
import { DIMENSION, DIMENSION_NAMES, type Dimension, type DimensionDefinition } from '../../core/figures.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { INTAKE, MEASURES, sumColumn, toSeries, type Measures } from '../model.ts';
import { allClauses, clause, inRange, lastSevenDays, type Clause, type ReadContext } from './query.ts';

/** The allowed values of each dimension. One that is left out allows all. */
export type Filters = Partial<Record<Dimension, string[]>>;

/** The filters of a request whose fields are named after dimensions, and hold one value each. */
export const filtersOf = (request: Partial<Record<Dimension, string | undefined>>): Filters =>
  Object.fromEntries(DIMENSION_NAMES.flatMap((name) => (request[name] ? [[name, [request[name]]]] : [])));

/**
 * Counts of distinct sources, which hold only for rows of one business day. `rollup_daily` has them as columns.
 * No rollup by source says whether a run succeeded, so there they are counted from the runs, with this SQL.
 */
const SOURCE_COUNTS = {
  completed_source_count: "uniqExactIf(source_id, status = 'succeeded' AND r.run_count > 0)",
  productive_source_count: "uniqExactIf(source_id, status = 'succeeded' AND r.candidate_count > 0)",
};
export type SourceCount = keyof typeof SOURCE_COUNTS;
type Summable = keyof Measures | SourceCount;
const isSourceCount = (name: Summable): name is SourceCount => name in SOURCE_COUNTS;

interface RollupQuery<By extends Dimension, Sum extends Summable> {
  /** All of them, unless fewer are named. Planning a sum costs the engine more than reading its few rows. */
  measures?: readonly Sum[];
  dimensions?: readonly By[];
  filters?: Filters;
  /** Left out, all of history is summed. */
  range?: DayRange | undefined;
  /** For figures across packages, which must add up to the packages that are listed. */
  withoutDeletedPackages?: boolean;
}

const NOT_DELETED = clause("package_id NOT IN (SELECT package_id FROM mirror_package FINAL WHERE status = 'deleted')");
const RUNS_BY_SOURCE = 'run_total_by_source AS r FINAL';

/** The smallest table that is as fine as every grain. One that is finer than a day gives its time as `bucket`. */
function smallestTable(grains: Set<DimensionDefinition['grain']>, countsSources: boolean): string {
  const isBySource = grains.has('source') || grains.has('catalog');
  if (grains.has('hour')) {
    return isBySource
      ? '(SELECT *, started_at AS bucket FROM run_total FINAL) AS hours'
      : '(SELECT *, toDate(bucket) AS business_day FROM rollup_15min FINAL) AS hours';
  }
  if (!grains.has('day')) return 'rollup_source FINAL';
  if (!isBySource) return 'rollup_daily FINAL';
  return countsSources ? RUNS_BY_SOURCE : 'rollup_source_daily FINAL';
}

const definitionOf = (name: Dimension): DimensionDefinition => DIMENSION[name];
const isInCatalog = (name: Dimension) => definitionOf(name).grain === 'catalog';

function selectItem(name: Dimension): string {
  const { sql } = definitionOf(name);
  return sql ? `${sql} AS ${name}` : name;
}

function joinCatalog(dimensions: Dimension[]): string {
  const columns = dimensions.filter(isInCatalog).map(selectItem).join(', ');
  return columns && `LEFT JOIN (SELECT source_id, ${columns} FROM mirror_source FINAL) AS catalog USING (source_id)`;
}

function matching(filters: Filters): Clause {
  const conditions = DIMENSION_NAMES.map((name) => {
    const { sql = name, type = 'String' } = definitionOf(name);
    const values = filters[name];
    return values && clause(`${isInCatalog(name) ? name : sql} IN {${name}: Array(${type})}`, { [name]: values });
  });
  return allClauses(...conditions);
}

/** Sums the measures by the dimensions. Categories and deleted packages are as of the last refresh of the mirrors. */
export function sumRollup<By extends Dimension = never, Sum extends Summable = keyof Measures>(
  clickhouse: ClickHouse,
  query: RollupQuery<By, Sum>,
): Promise<(Record<Sum, number> & Record<By, string>)[]> {
  const { filters = {}, range, withoutDeletedPackages } = query;
  const measures: readonly Summable[] = query.measures ?? MEASURES;
  const dimensions: readonly Dimension[] = query.dimensions ?? [];
  const used = DIMENSION_NAMES.filter((name) => filters[name] ?? dimensions.includes(name));
  const grains = new Set(used.map((name) => definitionOf(name).grain));
  if (range) grains.add('day');
  const table = smallestTable(grains, measures.some(isSourceCount));

  const columns = [
    ...dimensions.map((name) => (isInCatalog(name) ? name : selectItem(name))),
    ...measures.map((name) =>
      table === RUNS_BY_SOURCE && isSourceCount(name) ? `${SOURCE_COUNTS[name]} AS ${name}` : sumColumn(name),
    ),
  ];
  const where = allClauses(matching(filters), range && inRange(range), withoutDeletedPackages && NOT_DELETED);
  return clickhouse.query(
    `SELECT ${columns.join(', ')} FROM ${table} ${joinCatalog(used)}
    WHERE ${where.text} ${dimensions.length > 0 ? `GROUP BY ${dimensions.join(', ')}` : ''}`,
    where.parameters,
  );
}

/** Reads the last 7 days. The result gives the series of one value of the dimension. */
export async function readWeeks(context: ReadContext, by: Dimension, query: RollupQuery<never, never>) {
  const range = lastSevenDays(context);
  const dimensions = [by, 'business_day'] as const;
  const rows = await sumRollup(context.clickhouse, { ...query, measures: INTAKE, dimensions, range });
  const [rowsByValue, days] = [groupBy(rows, (row) => row[by]), daysOf(range)];
  return (value: string) => toSeries('business_day', days, rowsByValue.get(value));
}

/** When the first or the last counted run of each package or source started, in milliseconds. */
export async function readRunTimes(
  clickhouse: ClickHouse,
  which: 'first' | 'last',
  by: 'package_id' | 'source_id',
  filters: Filters = {},
): Promise<Map<string, number>> {
  const where = matching(filters);
  const rows = await clickhouse.query<{ id: string; at: number }>(
    `SELECT ${by} AS id, toUnixTimestamp64Milli(${which === 'first' ? 'min(first_run_at)' : 'max(last_run_at)'}) AS at
    FROM rollup_source FINAL WHERE run_count > 0 AND ${where.text} GROUP BY id`,
    where.parameters,
  );
  return new Map(rows.map(({ id, at }) => [id, at]));
}

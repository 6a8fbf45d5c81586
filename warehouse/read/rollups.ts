// One query value, and the one statement that answers it. Every figure on a page is read through here.
import { countDays, daysOf, type DayRange } from '../../core/calendar.ts';
import { groupBy } from '../../core/collections.ts';
import type { Span } from '../../core/comparison.ts';
import { DIMENSION, DIMENSION_NAMES, fieldsOf, type Dimension, type DimensionDefinition } from '../../core/figures.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { INTAKE, MEASURES, sumColumn, toSeries, type Measures, type Series } from '../model.ts';
import { allClauses, clause, lastSevenDays, type Clause, type ReadContext } from './query.ts';

/** The allowed values of each dimension. One that is left out allows all. */
export type Filters = Partial<Record<Dimension, string[] | undefined>>;

/** The filters of a request whose fields are named after dimensions, and hold one value each. */
export const filtersOf = (request: Partial<Record<Dimension, string | undefined>>): Filters =>
  Object.fromEntries(DIMENSION_NAMES.flatMap((name) => (request[name] ? [[name, [request[name]]]] : [])));

/**
 * Counts of distinct sources, which hold only for rows of one whole business day. `rollup_daily` has them as columns.
 * No rollup by source says whether a run succeeded, so there they are counted from the runs, with this SQL.
 */
const SOURCE_COUNTS = {
  completed_source_count: "uniqExactIf(source_id, status = 'succeeded' AND r.run_count > 0)",
  productive_source_count: "uniqExactIf(source_id, status = 'succeeded' AND r.candidate_count > 0)",
};
export type SourceCount = keyof typeof SOURCE_COUNTS;
type Summable = keyof Measures | SourceCount;
const isSourceCount = (name: Summable): name is SourceCount => name in SOURCE_COUNTS;

export interface RollupQuery<By extends Dimension, Sum extends Summable> {
  /** All of them, unless fewer are named. Planning a sum costs the engine more than reading its few rows. */
  measures?: readonly Sum[];
  dimensions?: readonly By[];
  filters?: Filters;
  /** Left out, all of history is summed. */
  range?: Span | undefined;
  /** Adds the same sums over these days, as `previous_…`. Each of its days counts as the day at its place in `range`. */
  compare?: Span | undefined;
  /** For figures across packages, which must add up to the packages that are listed. */
  withoutDeletedPackages?: boolean;
}
type AnyQuery = RollupQuery<Dimension, Summable>;
export type Previous<Sum extends string> = Record<`previous_${Sum}`, number>;

export const NOT_DELETED = clause(
  "package_id NOT IN (SELECT package_id FROM mirror_package FINAL WHERE status = 'deleted')",
);

const definitionOf = (name: Dimension): DimensionDefinition => DIMENSION[name];
const isInCatalog = (name: Dimension) => definitionOf(name).grain === 'catalog';

const usedBy = ({ dimensions = [], filters = {} }: AnyQuery) =>
  DIMENSION_NAMES.filter((name) => filters[name] ?? dimensions.includes(name));

/** How fine the rows must be that answer the query. */
export function grainOf(query: AnyQuery) {
  const grains = new Set(usedBy(query).map((name) => definitionOf(name).grain));
  return {
    isByDay: query.range !== undefined || grains.has('day'),
    isByHour: grains.has('hour'),
    isBySource: grains.has('source') || grains.has('catalog'),
  };
}

/** The smallest table that is fine enough, as `r`. One that is finer than a day gives its time as `bucket`. */
function smallestTable(query: AnyQuery, endsWithinDay: boolean): { table: string; hasRuns?: true } {
  const { isByDay, isByHour, isBySource } = grainOf(query);
  const { source_id, package_id } = query.filters ?? {};
  // The daily rollup finds a source only through its package, and would otherwise be read whole.
  const lacksPackage = isByDay && source_id && !package_id;
  if (endsWithinDay || lacksPackage || (isBySource && (isByHour || query.measures?.some(isSourceCount)))) {
    const runs = source_id ? 'run_total_by_source' : 'run_total';
    // A subquery of all these columns is slow to plan.
    const table = isByHour ? `(SELECT *, started_at AS bucket FROM ${runs} FINAL) AS r` : `${runs} AS r FINAL`;
    return { table, hasRuns: true };
  }
  if (isByHour) return { table: '(SELECT *, toDate(bucket) AS business_day FROM rollup_15min FINAL) AS r' };
  if (!isByDay) return { table: 'rollup_source AS r FINAL' };
  return { table: `${isBySource ? 'rollup_source_daily' : 'rollup_daily'} AS r FINAL` };
}

/** The SQL of the day that a row counts as. The columns are qualified, because a result may take their name. */
type DayOf = (name: Dimension) => string;
const OWN_DAY: DayOf = () => 'r.business_day';

/** Months differ in length, so two ranges that both start a month are lined up month by month. */
function dayAtSamePlace(range: DayRange, compare: DayRange): DayOf {
  const days = countDays({ from: compare.from, to: range.from }) - 1;
  const monthNumber = ({ from }: DayRange) => Number(from.slice(0, 4)) * 12 + Number(from.slice(5, 7));
  const bothStartMonths = range.from.endsWith('-01') && compare.from.endsWith('-01');
  return (name) =>
    name === 'month' && bothStartMonths
      ? `addMonths(r.business_day, ${monthNumber(range) - monthNumber(compare)})`
      : `addDays(r.business_day, ${days})`;
}

function expressionOf(name: Dimension, dayOf: DayOf): string {
  const { sql = name, sqlOfDay } = definitionOf(name);
  return sqlOfDay ? sqlOfDay(dayOf(name)) : sql;
}

const selectItem = (name: Dimension, expression: string) => (expression === name ? name : `${expression} AS ${name}`);
const valueOf = (name: Dimension, dayOf: DayOf) => (isInCatalog(name) ? name : expressionOf(name, dayOf));
const groupedBy = (dimensions: readonly Dimension[]) =>
  dimensions.length > 0 ? `GROUP BY ${dimensions.join(', ')}` : '';

function joinCatalog(dimensions: Dimension[]): string {
  const columns = dimensions
    .filter(isInCatalog)
    .map((name) => selectItem(name, expressionOf(name, OWN_DAY)))
    .join(', ');
  return columns && `LEFT JOIN (SELECT source_id, ${columns} FROM mirror_source FINAL) AS catalog USING (source_id)`;
}

export function matching(filters: Filters, dayOf = OWN_DAY): Clause {
  const conditions = DIMENSION_NAMES.map((name) => {
    const { type = 'String' } = definitionOf(name);
    const values = filters[name];
    return values && clause(`${valueOf(name, dayOf)} IN {${name}: Array(${type})}`, { [name]: values });
  });
  return allClauses(...conditions);
}

/** Days that one table answers. */
interface Part {
  days?: Clause;
  endsWithinDay?: boolean;
  isPrevious?: boolean;
  dayOf?: DayOf;
}

/** A span's whole days come from a rollup, and a day that is cut short from the totals of its runs. */
export function partsOf({ from, to, until }: Span, name: string): Part[] {
  const [first, last] = [`{${name}_from: Date}`, `{${name}_to: Date}`];
  const ends = { [`${name}_from`]: from, [`${name}_to`]: to };
  if (!until) return [{ days: clause(`r.business_day BETWEEN ${first} AND ${last}`, ends) }];
  const cutDay = clause(`r.business_day = ${last} AND started_at <= fromUnixTimestamp64Milli({${name}_until: Int64})`, {
    ...ends,
    [`${name}_until`]: until.getTime(),
  });
  const wholeDays = clause(`r.business_day >= ${first} AND r.business_day < ${last}`, ends);
  return [{ days: cutDay, endsWithinDay: true }, ...(from < to ? [{ days: wholeDays }] : [])];
}

function sumPart(query: AnyQuery, { days, endsWithinDay = false }: Part): Clause {
  const { measures = MEASURES, dimensions = [], filters = {} } = query;
  const { table, hasRuns } = smallestTable(query, endsWithinDay);
  const columns = [
    ...dimensions.map((name) => selectItem(name, valueOf(name, OWN_DAY))),
    ...measures.map((name) => (hasRuns && isSourceCount(name) ? `${SOURCE_COUNTS[name]} AS ${name}` : sumColumn(name))),
  ];
  const where = allClauses(matching(filters), days, query.withoutDeletedPackages && NOT_DELETED);
  return clause(
    `SELECT ${columns.join(', ')} FROM ${table} ${joinCatalog(usedBy(query))}
    WHERE ${where.text} ${groupedBy(dimensions)}`,
    where.parameters,
  );
}

/** The parts only select rows, so that the engine plans the sums and reads the mirrors once. */
function sumParts(query: AnyQuery, parts: Part[]): Clause {
  const { measures = MEASURES, dimensions = [], filters = {}, compare } = query;
  const filtersOn = (names: Dimension[]): Filters => fieldsOf(names, (name) => filters[name]);
  const inCatalog = usedBy(query).filter(isInCatalog);
  const inRollup = usedBy(query).filter((name) => !isInCatalog(name));
  const keys = new Set<Dimension>(['package_id', ...dimensions.filter((name) => !isInCatalog(name))]);
  if (inCatalog.length > 0) keys.add('source_id');

  const selects = parts.map(({ days, endsWithinDay = false, isPrevious = false, dayOf = OWN_DAY }) => {
    const columns = [...[...keys].map((name) => selectItem(name, valueOf(name, dayOf))), ...measures];
    const where = allClauses(matching(filtersOn(inRollup), dayOf), days);
    return clause(
      `SELECT ${columns.join(', ')}, ${isPrevious} AS is_previous
      FROM ${smallestTable(query, endsWithinDay).table} WHERE ${where.text}`,
      where.parameters,
    );
  });
  const sums = measures.flatMap((name) => [
    `sumIf(part.${name}, NOT is_previous) AS ${name}`,
    ...(compare ? [`sumIf(part.${name}, is_previous) AS previous_${name}`] : []),
  ]);
  const where = allClauses(matching(filtersOn(inCatalog)), query.withoutDeletedPackages && NOT_DELETED);
  return clause(
    `SELECT ${[...dimensions, ...sums].join(', ')}
    FROM (${selects.map(({ text }) => text).join(' UNION ALL ')}) AS part ${joinCatalog(inCatalog)}
    WHERE ${where.text} ${groupedBy(dimensions)}`,
    allClauses(...selects, where).parameters,
  );
}

/** The statement that sums the measures by the dimensions. */
export function selectSums(query: AnyQuery): Clause {
  const { range, compare } = query;
  const parts = range ? partsOf(range, 'range') : [{}];
  if (range && compare) {
    const dayOf = dayAtSamePlace(range, compare);
    parts.push(...partsOf(compare, 'compare').map((part) => ({ ...part, isPrevious: true, dayOf })));
  }
  const [only] = parts;
  return only && parts.length === 1 ? sumPart(query, only) : sumParts(query, parts);
}

type Sums<By extends Dimension, Sum extends Summable> = Record<Sum, number> & Record<By, string>;

/** Sums the measures by the dimensions. Categories and deleted packages are as of the last refresh of the mirrors. */
export function sumRollup<By extends Dimension = never, Sum extends keyof Measures = keyof Measures>(
  clickhouse: ClickHouse,
  query: RollupQuery<By, Sum> & { range: Span; compare: Span },
): Promise<(Sums<By, Sum> & Previous<Sum>)[]>;
export function sumRollup<By extends Dimension = never, Sum extends Summable = keyof Measures>(
  clickhouse: ClickHouse,
  query: RollupQuery<By, Sum>,
): Promise<Sums<By, Sum>[]>;
export function sumRollup(clickhouse: ClickHouse, query: AnyQuery): Promise<unknown[]> {
  const { text, parameters } = selectSums(query);
  return clickhouse.query(text, parameters);
}

/** Reads the last 7 days. The result gives the series of one value of the dimension. */
export async function readWeeks(context: ReadContext, by: Dimension, query: RollupQuery<never, never>) {
  const range = lastSevenDays(context);
  const dimensions = [by, 'business_day'] as const;
  const rows = await sumRollup(context.clickhouse, { ...query, measures: INTAKE, dimensions, range });
  const [rowsByValue, days] = [groupBy(rows, (row) => row[by]), daysOf(range)];
  return (value: string) => toSeries('business_day', days, rowsByValue.get(value));
}

export type Weeks = (value: string) => Series;
export const ALL_PACKAGES = '';

/** The last 7 days of some packages and of `ALL_PACKAGES`. One statement reads them, so no fold can come in between. */
export async function readWeeksWithTotal(context: ReadContext, packageIds: string[], filters: Filters): Promise<Weeks> {
  const range = lastSevenDays(context);
  const dimensions = ['package_id', 'business_day'] as const;
  const sums = selectSums({ measures: INTAKE, dimensions, range, filters, withoutDeletedPackages: true });
  const rows = await context.clickhouse.query<Sums<'business_day', (typeof INTAKE)[number]> & { counted_for: string }>(
    `SELECT arrayJoin(if(package_id IN {listed: Array(String)}, [package_id, {all: String}], [{all: String}])) AS counted_for,
      business_day, ${INTAKE.map((name) => `sum(sums.${name}) AS ${name}`).join(', ')}
    FROM (${sums.text}) AS sums GROUP BY counted_for, business_day`,
    { ...sums.parameters, listed: packageIds, all: ALL_PACKAGES },
  );
  const [rowsById, days] = [groupBy(rows, (row) => row.counted_for), daysOf(range)];
  return (id) => toSeries('business_day', days, rowsById.get(id));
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

// Explore: any measures by any dimensions over any range, against another range, sorted and cut to a limit.
import { businessDayOf, toBusinessTime } from '../../core/calendar.ts';
import { sumOf } from '../../core/collections.ts';
import { cutComparison, type Span } from '../../core/comparison.ts';
import type { ComparedRange } from '../../core/contracts/common.ts';
import type {
  Explore,
  ExploreLabels,
  ExploreQuery,
  ExploreRow,
  ExploreSort,
  ExploreTotal,
} from '../../core/contracts/explore.ts';
import { AppError } from '../../core/errors.ts';
import {
  DIMENSION,
  EXPLORE_LIMITS,
  fieldsOf,
  isTimeDimension,
  type Dimension,
  type ExploreMeasure,
} from '../../core/figures.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import { columnsOf, figureSql, MEASURES, toFigures } from '../model.ts';
import { refreshMirrorsBriefly } from '../write/mirror.ts';
import { readState } from '../write/state.ts';
import { requireAtMostDays, type ReadContext } from './query.ts';
import { grainOf, selectSums, type Filters } from './rollups.ts';

interface Spans {
  range: Span;
  compare?: Span | undefined;
}

export const toComparedRange = ({ from, to, until }: Span): ComparedRange => ({
  from,
  to,
  until: until ? toBusinessTime(until) : null,
});

export async function explore(context: ReadContext, query: ExploreQuery): Promise<Explore> {
  const { db, clock } = context;
  const { from, to, filters } = query;
  requireAnswerable(query);
  await refreshMirrorsBriefly(context);
  const now = clock.now();
  const { range, compare }: Spans = query.compare ? cutComparison(query, query.compare, now) : { range: { from, to } };
  const [{ folded_at, rebuild }, has_sample_data] = await Promise.all([readState(db), allowsSamples(db, filters)]);
  const figures = await readRows(context, query, { range, compare });
  const idsOf = (name: Dimension) => [...(filters[name] ?? []), ...figures.rows.flatMap((row) => row[name] ?? [])];
  const today = businessDayOf(now);
  return {
    ...figures,
    labels: await readLabels(db, idsOf('package_id'), idsOf('source_id')),
    range: toComparedRange(range),
    compare: compare ? toComparedRange(compare) : null,
    unfinished_day: from <= today && today <= range.to ? today : null,
    has_sample_data,
    is_rebuilding: rebuild !== null,
    updated_at: folded_at,
  };
}

const isDimension = (name: Dimension | ExploreMeasure): name is Dimension => name in DIMENSION;

/** The narrowest limit that applies, and what brings it on. */
function mostDays({ dimensions, filters }: ExploreQuery): [days: number, when: string] {
  const { isByHour, isBySource } = grainOf({ dimensions, filters });
  if (isByHour && isBySource) return [EXPLORE_LIMITS.daysByHourAndSource, 'By hour and by source or category'];
  if (dimensions.includes('source_id') && dimensions.some(isTimeDimension))
    return [EXPLORE_LIMITS.daysBySourceAndTime, 'By source and by time'];
  if (dimensions.includes('business_day') && dimensions.includes('hour'))
    return [EXPLORE_LIMITS.daysByDayAndHour, 'By day and by hour'];
  return isBySource ? [EXPLORE_LIMITS.daysBySource, 'By source or category'] : [EXPLORE_LIMITS.days, 'In Explore'];
}

/** Decided from the request alone, so that a refusal costs no read. */
function requireAnswerable(query: ExploreQuery): void {
  const { dimensions, compare, sort } = query;
  for (const range of compare ? [query, compare] : [query]) requireAtMostDays(range, ...mostDays(query));
  if (!sort) return;
  if (isDimension(sort.by) && !dimensions.includes(sort.by))
    throw new AppError('invalid', 'INVALID_SORT', `sort.by is ${sort.by}, which is not among the dimensions.`);
  if (sort.of !== 'value' && (!compare || isDimension(sort.by)))
    throw new AppError('invalid', 'INVALID_SORT', `Sorting by ${sort.of} needs a measure in sort.by, and compare.`);
}

function sortOf({ sort, dimensions, measures: [first = 'run_count'] }: ExploreQuery): ExploreSort | undefined {
  return sort ?? (dimensions.every(isTimeDimension) ? undefined : { by: first, direction: 'desc', of: 'value' });
}

/** Unknown figures come last in either direction. Of two equal ones, the one that was larger before comes first. */
function orderBy({ by, direction, of }: ExploreSort, isCompared: boolean): string[] {
  if (isDimension(by)) return [`${by} ${direction}`];
  const [value, previous] = [figureSql(by), figureSql(by, 'previous_')];
  const key = { value, change: `${value} - ${previous}`, change_size: `abs(${value} - ${previous})` }[of];
  return [`${key} ${direction} NULLS LAST`, ...(isCompared ? [`${previous} DESC NULLS LAST`] : [])];
}

/** One statement gives the first rows and the total of all, so the two agree even while reports arrive. */
async function readRows(
  { clickhouse }: ReadContext,
  query: ExploreQuery,
  { range, compare }: Spans,
): Promise<Pick<Explore, 'rows' | 'total' | 'row_count'>> {
  const { measures, dimensions, filters, limit } = query;
  const sort = sortOf(query);
  const needed = [...measures, 'run_count' as const, ...(sort && !isDimension(sort.by) ? [sort.by] : [])];
  const columns = [...new Set(needed.flatMap(columnsOf))];
  const sums = selectSums({
    measures: columns,
    dimensions,
    filters,
    range,
    compare,
    withoutDeletedPackages: !filters.package_id && !filters.source_id,
  });
  const summed: string[] = compare ? columns.flatMap((name) => [name, `previous_${name}`]) : columns;
  const order = [...(sort ? orderBy(sort, compare !== undefined) : []), ...dimensions];
  // A report that no longer counts leaves a row of zeros behind.
  const found = await clickhouse.query<Record<string, unknown> & { totals: number[] }>(
    `SELECT *, count() OVER () AS row_count, sumForEach([${summed.join(', ')}]) OVER () AS totals
    FROM (${sums.text}) WHERE run_count > 0 ${compare ? 'OR previous_run_count > 0' : ''}
    ${order.length > 0 ? `ORDER BY ${order.join(', ')}` : ''} LIMIT {limit: UInt32}`,
    { ...sums.parameters, limit },
  );

  function figuresFrom(sumOfColumn: (column: string) => number): ExploreTotal {
    const figures = (prefix: string) =>
      toFigures(
        fieldsOf(MEASURES, (name) => (columns.includes(name) ? sumOfColumn(prefix + name) : 0)),
        measures,
      );
    return { ...figures(''), ...(compare && { previous: figures('previous_') }) };
  }
  const totalOf = (column: string) => found[0]?.totals[summed.indexOf(column)] ?? 0;
  const row_count = Number(found[0]?.row_count ?? 0);
  const rows: ExploreRow[] = found.map((row) => ({
    ...fieldsOf(dimensions, (name) => String(row[name])),
    ...figuresFrom((column) => Number(row[column])),
  }));
  if (row_count > found.length) {
    const rest = figuresFrom((column) => totalOf(column) - sumOf(found, (row) => Number(row[column])));
    rows.push({ ...fieldsOf(dimensions, () => null), ...rest, is_other: true });
  }
  return { rows, total: figuresFrom(totalOf), row_count };
}

async function allowsSamples(db: Queryable, { package_id, source_id }: Filters): Promise<boolean> {
  const isAllowed = allOf(
    sql`is_sample`,
    package_id && sql`package_id = ANY(${package_id}::text[])`,
    source_id && sql`package_id IN (SELECT package_id FROM source WHERE source_id = ANY(${source_id}::text[]))`,
  );
  const rows = await db.query<{ found: boolean }>(
    sql`SELECT EXISTS (SELECT FROM strategy_package WHERE ${isAllowed}) AS found`,
  );
  return onlyRow(rows).found;
}

type Labelled<Name extends keyof ExploreLabels> = ExploreLabels[Name][string] & { id: string };

/** The names of packages and sources, deleted ones too. */
export async function readLabels(
  db: Queryable,
  packageIds: string[],
  sourceIds: string[] = [],
): Promise<ExploreLabels> {
  const [packages, sources] = await Promise.all([
    packageIds.length === 0
      ? []
      : db.query<Labelled<'package_id'>>(sql`
        SELECT package_id AS id, name AS label, is_sample, status = 'deleted' AS is_deleted
        FROM strategy_package WHERE package_id = ANY(${[...new Set(packageIds)]}::text[])`),
    sourceIds.length === 0
      ? []
      : db.query<Labelled<'source_id'>>(sql`
        SELECT s.source_id AS id, s.label, p.is_sample, s.deleted_at IS NOT NULL OR p.status = 'deleted' AS is_deleted,
          package_id, p.name AS package_name, s.source_type, s.platform
        FROM source s JOIN strategy_package p USING (package_id)
        WHERE s.source_id = ANY(${[...new Set(sourceIds)]}::text[])`),
  ]);
  const byId = <Label extends { id: string }>(labels: Label[]) =>
    Object.fromEntries(labels.map(({ id, ...label }) => [id, label]));
  return { package_id: byId(packages), source_id: byId(sources) };
}

// The figures across all packages: the core figures, the trend, the categories and the distribution.
import { z } from 'zod';
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import { businessDayOf, countDays, daysOf, startOfDay, toBusinessTime, type BusinessDay } from '../../core/calendar.ts';
import { groupBy, sumOf } from '../../core/collections.ts';
import { cutComparison, rangeBefore } from '../../core/comparison.ts';
import {
  MAX_SHARES,
  type CategoryFigures,
  type Distribution,
  type DistributionQuery,
  type Overview,
  type Shares,
  type Trend,
  type TrendQuery,
} from '../../core/contracts/figures.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import { AppError } from '../../core/errors.ts';
import { DIMENSION, DIMENSION_OF_TREND, fieldsOf, SHARE_DIMENSIONS, type Dimension } from '../../core/figures.ts';
import { readFailure } from '../../infra/job-failures.ts';
import { onlyRow } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { figuresOfWeek, INTAKE, toSeries } from '../model.ts';
import { refreshMirrorsBriefly } from '../write/mirror.ts';
import { readState } from '../write/state.ts';
import { toComparedRange } from './explore.ts';
import { lastSevenDays, resolveDayRange, type Clause, type ReadContext } from './query.ts';
import { filtersOf, readWeeks, selectSums, sumRollup } from './rollups.ts';

type CoreFigures = Pick<
  Overview,
  | 'running_package_count'
  | 'needs_attention_count'
  | 'active_query_count'
  | 'active_account_count'
  | 'period_changed_count_7d'
  | 'has_sample_data'
  | 'worker_last_seen_at'
  | 'silent_platforms'
>;

const coreFigures = (since: Date) => sql`
  SELECT
    (SELECT count(*) FROM strategy_package WHERE status IN ('running', 'needs_attention')) AS running_package_count,
    (SELECT count(*) FROM strategy_package WHERE status = 'needs_attention') AS needs_attention_count,
    coalesce(sum(size) FILTER (WHERE source_type = 'query'), 0) AS active_query_count,
    coalesce(sum(size) FILTER (WHERE source_type = 'account'), 0) AS active_account_count,
    (SELECT count(DISTINCT source_id) FROM frequency_event WHERE created_at >= ${since}) AS period_changed_count_7d,
    EXISTS (SELECT FROM strategy_package WHERE is_sample) AS has_sample_data,
    (SELECT max(last_seen_at) FROM worker_lane) AS worker_last_seen_at,
    ARRAY(SELECT platform FROM silence_guard WHERE watch -> 'episodes' <> '[]' ORDER BY platform) AS silent_platforms
  FROM schedule_count`;

const LIFETIME = ['library_count', 'undeduplicated_count'] as const;

const figuresOfLifetime = (sums?: Record<(typeof LIFETIME)[number], number>) => ({
  library_total: sums?.library_count ?? 0,
  undeduplicated_total: sums?.undeduplicated_count ?? 0,
});

export async function readOverview(context: ReadContext): Promise<Overview> {
  const { db, clickhouse } = context;
  await refreshMirrorsBriefly(context);
  const range = lastSevenDays(context);
  const { compare } = cutComparison(range, rangeBefore(range), context.clock.now());
  const { folded_at, rebuild } = await readState(db);
  const [core, days, library] = await Promise.all([
    db.query<CoreFigures>(coreFigures(startOfDay(range.from))),
    sumRollup(clickhouse, {
      measures: INTAKE,
      range,
      compare,
      dimensions: ['business_day'],
      withoutDeletedPackages: true,
    }),
    sumRollup(clickhouse, { measures: LIFETIME }),
  ]);
  const daysBefore = days.map((day) => ({ ...day, ...fieldsOf(INTAKE, (name) => day[`previous_${name}`]) }));
  return {
    business_day: range.to,
    ...onlyRow(core),
    ...figuresOfWeek(toSeries('business_day', daysOf(range), days)),
    previous: { ...toComparedRange(compare), ...figuresOfWeek(toSeries('business_day', daysOf(range), daysBefore)) },
    ...figuresOfLifetime(onlyRow(library)),
    is_rebuilding: rebuild !== null,
    is_rebuild_failing: rebuild !== null && (await readFailure(db, 'rebuild')) !== null,
    updated_at: folded_at,
  };
}

const MOST_DAYS = 366;
const HOURS = Array.from({ length: 24 }, (_, hour) => String(hour).padStart(2, '0'));

const startOfHour = (day: BusinessDay, hour: string) => `${day}T${hour}:00:00.000+08:00`;

type TrendRow = Record<(typeof INTAKE)[number] | 'last_place', number> & { series_key: string | null; step: string };

/** The rows of the series beyond `top` are summed under a null key, so that the engine hands out few. */
function readTrendRows(
  { clickhouse }: ReadContext,
  sums: Clause,
  [dimension, step]: readonly [Dimension, Dimension],
  { top = Number.MAX_SAFE_INTEGER, top_by = 'candidate_count' }: TrendQuery,
): Promise<TrendRow[]> {
  return clickhouse.query(
    `SELECT if(place <= {top: UInt64}, ${dimension}, NULL) AS series_key, ${step} AS step,
      ${INTAKE.map((name) => `sum(ranked.${name}) AS ${name}`).join(', ')}, maxIf(place, total > 0) AS last_place
    FROM (
      SELECT *, dense_rank() OVER (ORDER BY total DESC, ${dimension}) AS place
      FROM (SELECT *, sum(${top_by}) OVER (PARTITION BY ${dimension}) AS total FROM (${sums.text}) WHERE candidate_count > 0)
    ) AS ranked
    GROUP BY series_key, step`,
    { ...sums.parameters, top },
  );
}

/** One series for each package, category or platform that fetched anything. */
export async function readTrend(context: ReadContext, query: TrendQuery): Promise<Trend> {
  const { db, clock } = context;
  if (query.package_id) await requirePackage(db, query.package_id);
  const days = resolveDayRange(clock, query);
  if (countDays(days) > MOST_DAYS)
    throw new AppError('invalid', 'INVALID_RANGE', `A trend covers at most ${MOST_DAYS} days.`);
  await refreshMirrorsBriefly(context);

  const isHourly = query.interval === 'hour';
  const [dimension, step] = [DIMENSION_OF_TREND[query.by], isHourly ? ('hour' as const) : ('business_day' as const)];
  const range = isHourly ? { from: days.to, to: days.to } : days;
  const [dimensions, filters] = [[dimension, step] as const, filtersOf(query)];
  const sums = selectSums({ measures: INTAKE, range, filters, dimensions, withoutDeletedPackages: true });
  const rowsByKey = groupBy(await readTrendRows(context, sums, dimensions, query), (row) => row.series_key);
  const keys = [...rowsByKey.keys()].filter((key) => key !== null).sort();
  const packages = await db.query<{ package_id: string; label: string; is_sample: boolean }>(
    sql`SELECT package_id, name AS label, is_sample FROM strategy_package
    WHERE package_id = ANY(${dimension === 'package_id' ? keys : []}::text[])`,
  );
  const packageOf = new Map(packages.map((item) => [item.package_id, item]));

  const steps = isHourly ? HOURS : daysOf(range);
  const periods = isHourly ? HOURS.map((hour) => startOfHour(range.to, hour)) : steps;
  const today = businessDayOf(clock.now());
  const current = isHourly ? startOfHour(today, toBusinessTime(clock.now()).slice(11, 13)) : today;
  const series = keys.map((key) => {
    const { label = key, is_sample = false } = packageOf.get(key) ?? {};
    return { key, label, is_sample, ...toSeries('step', steps, rowsByKey.get(key)) };
  });
  const rest = rowsByKey.get(null);
  const other = rest && {
    series_count: Math.max(0, ...rest.map((row) => row.last_place - keys.length)),
    ...toSeries('step', steps, rest),
  };
  return { periods, current_period: periods.includes(current) ? current : null, series, other: other ?? null };
}

const CATEGORY_SIZES = `
  SELECT
    category_l1,
    uniqExactIf(
      package_id,
      identity_status = 'published'
        AND package_id IN (SELECT package_id FROM mirror_package FINAL WHERE status IN ('running', 'needs_attention'))
    ) AS running_package_count,
    countIf(status != 'deleted' AND source_type = 'query') AS query_count,
    countIf(status != 'deleted' AND source_type = 'account') AS account_count
  FROM mirror_source FINAL
  WHERE category_l1 > {after: String}
  GROUP BY category_l1
  ORDER BY category_l1`;

type Sizes = Pick<CategoryFigures, 'category_l1' | 'running_package_count' | 'query_count' | 'account_count'>;

/** Level-1 categories by name. One whose sources are all deleted is listed while it has figures. */
export async function listCategories(context: ReadContext, request: PageRequest): Promise<Page<CategoryFigures>> {
  const { clickhouse } = context;
  await refreshMirrorsBriefly(context);
  const after = readPageToken(request.page_token, z.string().max(1000)) ?? '';
  const [sizes, weekOf, lifetimes] = await Promise.all([
    clickhouse.query<Sizes>(CATEGORY_SIZES, { after }),
    readWeeks(context, 'category_l1', { withoutDeletedPackages: true }),
    sumRollup(clickhouse, { measures: [...LIFETIME, 'run_count'], dimensions: ['category_l1'] }),
  ]);
  const lifetimeOf = new Map(lifetimes.map((row) => [row.category_l1, row]));
  const listed = sizes.filter(
    (size) => size.query_count + size.account_count > 0 || (lifetimeOf.get(size.category_l1)?.run_count ?? 0) > 0,
  );
  const categories = listed.slice(0, request.page_size + 1).map((size) => ({
    ...size,
    ...figuresOfWeek(weekOf(size.category_l1)),
    ...figuresOfLifetime(lifetimeOf.get(size.category_l1)),
  }));
  return toPage(categories, request.page_size, (category) => category.category_l1);
}

export async function readDistribution(context: ReadContext, query: DistributionQuery): Promise<Distribution> {
  if (query.package_id) await requirePackage(context.db, query.package_id);
  await refreshMirrorsBriefly(context);
  const rows = await sumRollup(context.clickhouse, {
    measures: ['ingested_count'],
    range: query.span === 'all_time' ? undefined : resolveDayRange(context.clock, query),
    filters: filtersOf(query),
    dimensions: SHARE_DIMENSIONS,
    withoutDeletedPackages: true,
  });
  const ingestedOf = (some: typeof rows) => sumOf(some, (row) => row.ingested_count);
  const ingested_count = ingestedOf(rows);

  function sharesBy(levels: readonly (typeof SHARE_DIMENSIONS)[number][]): Shares {
    const groups = groupBy(
      rows.filter((row) => row.ingested_count > 0),
      (row) => JSON.stringify(levels.map((level) => row[level])),
    );
    const items = [...groups]
      .map(([path, ofPath]) => ({
        path: JSON.parse(path) as string[],
        ingested_count: ingestedOf(ofPath),
      }))
      .sort((a, b) => b.ingested_count - a.ingested_count || a.path.join().localeCompare(b.path.join()))
      .slice(0, MAX_SHARES);
    return { items, other_count: items.reduce((rest, item) => rest - item.ingested_count, ingested_count) };
  }

  return { ingested_count, ...fieldsOf(SHARE_DIMENSIONS, (name) => sharesBy(DIMENSION[name].sharePath)) };
}

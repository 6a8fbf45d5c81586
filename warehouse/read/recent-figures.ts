import { businessDayOf, daysOf, toBusinessTime, weekEnding, type BusinessDay } from '../../core/business-day.ts';
import type { PackageFigures, RecentFigures } from '../../core/contracts/figures.ts';
import { rate } from '../../core/report/funnel.ts';
import { groupBy } from '../../core/group-by.ts';
import type { Page } from '../../core/contracts/page-token.ts';
import { sum } from '../../core/sum.ts';
import type { Stores } from '../../infra/stores.ts';
import { readRunTimes, sumRollup, type Narrowing } from './sum-rollup.ts';

type Context = Pick<Stores, 'clickhouse' | 'clock'>;

/** The measures that lists and charts show. */
export const INTAKE = ['candidate_count', 'ingested_count'] as const;

/** One value a day for the last 7 days, oldest first. */
export interface Week {
  candidate_count: number[];
  ingested_count: number[];
}

export const lastSevenDays = ({ clock }: Pick<Context, 'clock'>) => weekEnding(businessDayOf(clock.now()));

export function toWeek(
  days: BusinessDay[],
  rows: (Record<keyof Week, number> & { business_day: BusinessDay })[] = [],
): Week {
  const valuesOf = (measure: keyof Week) =>
    days.map((day) => rows.find((row) => row.business_day === day)?.[measure] ?? 0);
  return { candidate_count: valuesOf('candidate_count'), ingested_count: valuesOf('ingested_count') };
}

export function toRecentFigures({ candidate_count, ingested_count }: Week): RecentFigures {
  return {
    candidate_count_7d: sum(candidate_count),
    ingested_count_7d: sum(ingested_count),
    ingest_rate_7d: rate(sum(ingested_count), sum(candidate_count)),
    ingested_count_yesterday: ingested_count.at(-2) ?? 0,
  };
}

/** Gives the week and the last run of each package or source. */
async function readRecent(context: Context, by: 'package_id' | 'source_id', where: Narrowing) {
  const range = lastSevenDays(context);
  const [rows, lastRuns] = await Promise.all([
    sumRollup(context.clickhouse, { sums: INTAKE, range, where, by: [by, 'business_day'] }),
    readRunTimes(context.clickhouse, 'last', by, where),
  ]);
  const rowsById = groupBy(rows, (row) => row[by]);
  const days = daysOf(range);
  return (id: string) => {
    const at = lastRuns.get(id);
    return { week: toWeek(days, rowsById.get(id)), last_run_at: at === undefined ? null : toBusinessTime(at) };
  };
}

export async function withSourceFigures<Source extends { source_id: string; package_id: string }>(
  context: Context,
  sources: Source[],
): Promise<(Source & RecentFigures & { last_run_at: string | null })[]> {
  const recentOf = await readRecent(context, 'source_id', {
    package_id: [...new Set(sources.map((source) => source.package_id))],
    source_id: sources.map((source) => source.source_id),
  });
  return sources.map((source) => {
    const { week, last_run_at } = recentOf(source.source_id);
    return { ...source, ...toRecentFigures(week), last_run_at };
  });
}

export async function withPackageFigures<Package extends { package_id: string }>(
  context: Context,
  page: Page<Package>,
): Promise<Page<Package & PackageFigures>> {
  const recentOf = await readRecent(context, 'package_id', { package_id: page.items.map((item) => item.package_id) });
  const items = page.items.map((item) => {
    const { week, last_run_at } = recentOf(item.package_id);
    return { ...item, ...toRecentFigures(week), ingested_by_day: week.ingested_count, last_run_at };
  });
  return { ...page, items };
}

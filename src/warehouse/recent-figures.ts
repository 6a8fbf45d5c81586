import { businessDayOf, daysOf, toBusinessTime, weekEnding, type BusinessDay } from '../core/business-day.ts';
import type { PackageFigures, RecentFigures } from '../core/contracts/figures.ts';
import { rate } from '../core/funnel.ts';
import { groupBy } from '../core/group-by.ts';
import type { Page } from '../core/page-token.ts';
import type { Stores } from '../storage/stores.ts';
import type { Measures } from './measures.ts';
import { sumRollup, type RollupQuery } from './sum-rollup.ts';

type Context = Pick<Stores, 'clickhouse' | 'clock'>;

/** One value a day for the last 7 days, oldest first. */
export interface Week {
  candidate_count: number[];
  ingested_count: number[];
}

const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

export const lastSevenDays = ({ clock }: Pick<Context, 'clock'>) => weekEnding(businessDayOf(clock.now()));

export function toWeek(days: BusinessDay[], rows: (Measures & { business_day: BusinessDay })[] = []): Week {
  const valuesOf = (measure: keyof Week) =>
    days.map((day) => rows.find((row) => row.business_day === day)?.[measure] ?? 0);
  return { candidate_count: valuesOf('candidate_count'), ingested_count: valuesOf('ingested_count') };
}

export function toRecentFigures({ candidate_count, ingested_count }: Week): RecentFigures {
  return {
    candidate_count_7d: total(candidate_count),
    ingested_count_7d: total(ingested_count),
    ingest_rate_7d: rate(total(ingested_count), total(candidate_count)),
    ingested_count_yesterday: ingested_count.at(-2) ?? 0,
  };
}

async function readWeeks<By extends 'package_id' | 'source_id'>(
  context: Context,
  by: By,
  where: RollupQuery<By>['where'],
): Promise<(id: string) => Week> {
  const range = lastSevenDays(context);
  const rows = await sumRollup<By | 'business_day'>(context.clickhouse, { range, where, by: [by, 'business_day'] });
  const rowsById = groupBy(rows, (row): string => row[by]);
  const days = daysOf(range);
  return (id) => toWeek(days, rowsById.get(id));
}

export async function withSourceFigures<Source extends { source_id: string; package_id: string }>(
  context: Context,
  page: Page<Source>,
): Promise<Page<Source & RecentFigures>> {
  const weekOf = await readWeeks(context, 'source_id', {
    package_id: [...new Set(page.items.map((source) => source.package_id))],
    source_id: page.items.map((source) => source.source_id),
  });
  return { ...page, items: page.items.map((source) => ({ ...source, ...toRecentFigures(weekOf(source.source_id)) })) };
}

export async function withPackageFigures<Package extends { package_id: string }>(
  context: Context,
  page: Page<Package>,
): Promise<Page<Package & PackageFigures>> {
  const ids = page.items.map((item) => item.package_id);
  const weekOf = await readWeeks(context, 'package_id', { package_id: ids });
  const lastRuns = await context.clickhouse.query<{ package_id: string; at: number }>(
    `SELECT package_id, toUnixTimestamp64Milli(max(last_run_at)) AS at FROM rollup_source FINAL
     WHERE package_id IN {ids: Array(String)} AND run_count > 0 GROUP BY package_id`,
    { ids },
  );
  const lastRunOf = new Map(lastRuns.map(({ package_id, at }) => [package_id, toBusinessTime(at)]));
  const items = page.items.map((item) => {
    const week = weekOf(item.package_id);
    const last_run_at = lastRunOf.get(item.package_id) ?? null;
    return { ...item, ...toRecentFigures(week), ingested_by_day: week.ingested_count, last_run_at };
  });
  return { ...page, items };
}

import { daysOf, startOfDay } from '../core/business-day.ts';
import type { Overview, Trend } from '../core/contracts/figures.ts';
import { groupBy } from '../core/group-by.ts';
import { onlyRow } from '../storage/database.ts';
import { statement } from '../storage/sql-files.ts';
import type { Stores } from '../storage/stores.ts';
import { lastSevenDays, toRecentFigures, toWeek } from './recent-figures.ts';
import { readState } from './state.ts';
import { sumRollup } from './sum-rollup.ts';

type Context = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;
type CoreFigures = Pick<
  Overview,
  | 'running_package_count'
  | 'needs_attention_count'
  | 'active_query_count'
  | 'active_account_count'
  | 'period_changed_count_7d'
>;

const CORE_FIGURES = statement('postgres', 'warehouse/core-figures');

export async function readOverview(context: Context): Promise<Overview> {
  const { db, clickhouse } = context;
  const range = lastSevenDays(context);
  const { folded_at } = await readState(db);
  const [core, days, library] = await Promise.all([
    db.query<CoreFigures>(CORE_FIGURES, [startOfDay(range.from)]),
    sumRollup(clickhouse, { range, by: ['business_day'] }),
    clickhouse.query<{ library_total: number }>('SELECT sum(library_count) AS library_total FROM rollup_source FINAL'),
  ]);
  const week = toWeek(daysOf(range), days);
  return {
    business_day: range.to,
    ...onlyRow(core),
    ...toRecentFigures(week),
    ingested_count_today: week.ingested_count.at(-1) ?? 0,
    ...onlyRow(library),
    updated_at: folded_at,
  };
}

/** The last 7 days, one series for each package that fetched anything in them. */
export async function readTrend(context: Context): Promise<Trend> {
  const range = lastSevenDays(context);
  const periods = daysOf(range);
  const rows = await sumRollup(context.clickhouse, { range, by: ['package_id', 'business_day'] });
  const rowsByPackage = groupBy(
    rows.filter((row) => row.candidate_count > 0),
    (row) => row.package_id,
  );
  const packages = await context.db.query<{ key: string; label: string }>(
    'SELECT package_id AS key, name AS label FROM strategy_package WHERE package_id = ANY($1::text[]) ORDER BY package_id',
    [[...rowsByPackage.keys()]],
  );
  return { periods, series: packages.map((item) => ({ ...item, ...toWeek(periods, rowsByPackage.get(item.key)) })) };
}

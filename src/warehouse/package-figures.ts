import { requirePackage } from '../catalog/packages/require-package.ts';
import { addDays, daysOf } from '../core/business-day.ts';
import { businessDay } from '../core/contracts/common.ts';
import type { Day, DayRangeQuery, Metrics } from '../core/contracts/figures.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../core/page-token.ts';
import type { Stores } from '../storage/stores.ts';
import { resolveDayRange } from './day-range.ts';
import { readSeals } from './figures/seals.ts';
import { lossesOf, NO_MEASURES, toCounts } from './measures.ts';
import { readState } from './state.ts';
import { sumRollup } from './sum-rollup.ts';

type Context = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;

export async function readMetrics(context: Context, packageId: string, query: DayRangeQuery): Promise<Metrics> {
  await requirePackage(context.db, packageId);
  const range = resolveDayRange(context.clock, query);
  const { folded_at } = await readState(context.db);
  const [sums = NO_MEASURES] = await sumRollup(context.clickhouse, { range, where: { package_id: [packageId] } });
  const counts = toCounts(sums);
  return {
    ...range,
    ...counts,
    not_ingested_count: counts.candidate_count - counts.ingested_count,
    losses: lossesOf(counts),
    updated_at: folded_at,
  };
}

/** Oldest first, empty days too. */
export async function listDays(
  context: Context,
  packageId: string,
  query: DayRangeQuery & PageRequest,
): Promise<Page<Day>> {
  await requirePackage(context.db, packageId);
  const asked = resolveDayRange(context.clock, query);
  const after = readPageToken(query.page_token, businessDay);
  const from = after === null ? asked.from : addDays(after, 1);
  const onePastPage = addDays(from, query.page_size);
  const range = { from, to: onePastPage < asked.to ? onePastPage : asked.to };

  const rows = await sumRollup(context.clickhouse, { range, where: { package_id: [packageId] }, by: ['business_day'] });
  const sumsByDay = new Map(rows.map((row) => [row.business_day, row]));
  const sealOf = await readSeals(context.db, packageId, range);
  const days = daysOf(range).map((day) => ({
    business_day: day,
    ...toCounts(sumsByDay.get(day) ?? NO_MEASURES),
    ...sealOf(day),
  }));
  return toPage(days, query.page_size, (day) => day.business_day);
}

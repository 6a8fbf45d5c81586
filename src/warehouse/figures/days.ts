import { addDays, daysOf, type BusinessDay, type DayRange } from '../../core/business-day.ts';
import { businessDay } from '../../core/contracts/common.ts';
import type { Day, DayCounts, DaySummary, FiguresQuery, QueryResults } from '../../core/contracts/figures.ts';
import { rate } from '../../core/funnel.ts';
import { groupBy } from '../../core/group-by.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/page-token.ts';
import { PLATFORMS } from '../../core/vocabulary.ts';
import type { ClickHouse } from '../../storage/clickhouse.ts';
import { onlyRow } from '../../storage/database.ts';
import { statement } from '../../storage/sql-files.ts';
import { resolveDayRange } from '../day-range.ts';
import { addMeasures, NO_MEASURES, toCounts, toDayCounts } from '../measures.ts';
import { lastSevenDays } from '../recent-figures.ts';
import { readState } from '../state.ts';
import { conditionsOf, parametersOf, sumRollup, type Narrowing } from '../sum-rollup.ts';
import { scopeOf, type FiguresContext, type Scope, type Subject } from './scope.ts';

const SEALS = statement('postgres', 'warehouse/seals-of-days');

/** Oldest first, empty days too. */
export async function listDays(
  context: FiguresContext,
  subject: Subject,
  query: FiguresQuery & PageRequest,
): Promise<Page<Day>> {
  const scope = await scopeOf(context.db, subject, query);
  const asked = resolveDayRange(context.clock, query);
  const after = readPageToken(query.page_token, businessDay);
  const from = after === null ? asked.from : addDays(after, 1);
  const onePastPage = addDays(from, query.page_size);
  const days = await readDays(context, scope, { from, to: onePastPage < asked.to ? onePastPage : asked.to });
  return toPage(days, query.page_size, (day) => day.business_day);
}

export async function summarizeDays(context: FiguresContext, package_id: string): Promise<DaySummary> {
  const range = lastSevenDays(context);
  const days = await readDays(context, await scopeOf(context.db, { package_id }, {}), range);
  const daysAgo = (count: number) => onlyRow(days.slice(-1 - count));
  const [today, yesterday, dayBefore] = [daysAgo(0), daysAgo(1), daysAgo(2)];
  return {
    business_day: range.to,
    ingested_count_7d: days.reduce((sum, day) => sum + day.ingested_count, 0),
    ingested_count_today: today.ingested_count,
    ingested_count_yesterday: yesterday.ingested_count,
    ingested_count_day_before: dayBefore.ingested_count,
    // Today has not ended, so it is never compared.
    day_over_day: rate(yesterday.ingested_count - dayBefore.ingested_count, dayBefore.ingested_count),
    today,
    yesterday,
    updated_at: (await readState(context.db)).folded_at,
  };
}

async function readDays(context: FiguresContext, scope: Scope, range: DayRange): Promise<Day[]> {
  const [rows, resultsOf, sealOf] = await Promise.all([
    sumRollup(context.clickhouse, { range, where: scope.where, by: ['business_day', 'platform'] }),
    readQueryResults(context.clickhouse, scope.where, range),
    readSeals(context, scope, range),
  ]);
  const rowsByDay = groupBy(rows, (row) => row.business_day);
  return daysOf(range).map((day) => {
    const ofDay = rowsByDay.get(day);
    const platforms = PLATFORMS.map((name) => [name, ofDay?.find((row) => row.platform === name) ?? NO_MEASURES]);
    return {
      business_day: day,
      ...toCounts(addMeasures(ofDay)),
      platforms: Object.fromEntries(platforms) as Day['platforms'],
      ...resultsOf(day),
      ...sealOf(day),
    };
  });
}

async function readQueryResults(clickhouse: ClickHouse, where: Narrowing, range: DayRange) {
  const sums = where.source_id
    ? `max(status = 'succeeded' AND run_count > 0) AS completed,
       max(status = 'succeeded' AND candidate_count > 0) AS productive FROM run_total_by_source`
    : 'sum(completed_source_count) AS completed, sum(productive_source_count) AS productive FROM rollup_daily';
  const rows = await clickhouse.query<{ business_day: BusinessDay; completed: number; productive: number }>(
    `SELECT business_day, ${sums} FINAL
     WHERE business_day BETWEEN {from: Date} AND {to: Date} AND source_type = 'query' AND ${conditionsOf(where)}
     GROUP BY business_day`,
    parametersOf(range, where),
  );
  const byDay = new Map(rows.map((row) => [row.business_day, row]));
  return (day: BusinessDay): QueryResults => {
    const { completed = 0, productive = 0 } = byDay.get(day) ?? {};
    return {
      completed_query_count: completed,
      productive_query_count: productive,
      productive_query_rate: rate(productive, completed),
    };
  };
}

async function readSeals({ db }: FiguresContext, { package_id, isWholePackage }: Scope, { from, to }: DayRange) {
  const { sealed_through } = await readState(db);
  const rows = await db.query<{ business_day: BusinessDay; counts: DayCounts | null; is_revised: boolean }>(SEALS, [
    package_id,
    from,
    to,
  ]);
  const byDay = new Map(rows.map((row) => [row.business_day, row]));
  return (day: BusinessDay): Pick<Day, 'is_sealed' | 'is_revised' | 'sealed'> => {
    const is_sealed = sealed_through !== null && day <= sealed_through;
    const { counts, is_revised = false } = byDay.get(day) ?? {};
    return { is_sealed, is_revised, sealed: is_sealed && isWholePackage ? (counts ?? toDayCounts(NO_MEASURES)) : null };
  };
}

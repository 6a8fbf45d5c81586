import { addDays, daysOf, type BusinessDay, type DayRange } from '../../../core/business-day.ts';
import { businessDay } from '../../../core/contracts/common.ts';
import type { Day, DayCounts, DaySummary, FiguresQuery, QueryResults } from '../../../core/contracts/figures.ts';
import { rate } from '../../../core/report/funnel.ts';
import { groupBy } from '../../../core/group-by.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../../core/contracts/page-token.ts';
import { sumOf } from '../../../core/sum.ts';
import { PLATFORMS } from '../../../core/vocabulary.ts';
import type { ClickHouse } from '../../../infra/clickhouse/clickhouse.ts';
import { onlyRow } from '../../../infra/postgres/database.ts';
import { statement } from '../../../infra/sql-files.ts';
import { resolveDayRange } from '../day-range.ts';
import {
  addMeasures,
  MEASURES,
  NO_MEASURES,
  SUM_OF_MEASURES,
  toCounts,
  toDayCounts,
  type Measures,
} from '../../model.ts';
import { lastSevenDays } from '../recent-figures.ts';
import { readState, type WarehouseState } from '../../write/state.ts';
import { conditionsOf, parametersOf, sumRollup, type Narrowing, type SourceCounts } from '../sum-rollup.ts';
import type { ReadContext, Subject } from '../subject.ts';
import { scopeOf, type Scope } from './scope.ts';

const SEALS = statement('postgres', 'warehouse/seals-of-days');
const DAYS_OF_SOURCE = `
  SELECT business_day, platform, source_type, ${SUM_OF_MEASURES},
    max(status = 'succeeded' AND r.run_count > 0) AS completed_source_count,
    max(status = 'succeeded' AND r.candidate_count > 0) AS productive_source_count
  FROM run_total_by_source AS r FINAL
  WHERE business_day BETWEEN {from: Date} AND {to: Date}`;

/** Oldest first, empty days too. */
export async function listDays(
  context: ReadContext,
  subject: Subject,
  query: FiguresQuery & PageRequest,
): Promise<Page<Day>> {
  const scope = await scopeOf(context.db, subject, query);
  const asked = resolveDayRange(context.clock, query);
  const after = readPageToken(query.page_token, businessDay);
  const from = after === null ? asked.from : addDays(after, 1);
  const onePastPage = addDays(from, query.page_size);
  const range = { from, to: onePastPage < asked.to ? onePastPage : asked.to };
  const days = await readDays(context, scope, range, await readState(context.db));
  return toPage(days, query.page_size, (day) => day.business_day);
}

export async function summarizeDays(context: ReadContext, package_id: string): Promise<DaySummary> {
  const range = lastSevenDays(context);
  const state = await readState(context.db);
  const days = await readDays(context, await scopeOf(context.db, { package_id }, {}), range, state);
  const daysAgo = (count: number) => onlyRow(days.slice(-1 - count));
  const [today, yesterday, dayBefore] = [daysAgo(0), daysAgo(1), daysAgo(2)];
  return {
    business_day: range.to,
    ingested_count_7d: sumOf(days, (day) => day.ingested_count),
    ingested_count_today: today.ingested_count,
    ingested_count_yesterday: yesterday.ingested_count,
    ingested_count_day_before: dayBefore.ingested_count,
    // Today has not ended, so it is never compared.
    day_over_day: rate(yesterday.ingested_count - dayBefore.ingested_count, dayBefore.ingested_count),
    today,
    yesterday,
    updated_at: state.folded_at,
  };
}

async function readDays(context: ReadContext, scope: Scope, range: DayRange, state: WarehouseState): Promise<Day[]> {
  const [rows, sealOf] = await Promise.all([
    sumDays(context.clickhouse, scope.where, range),
    readSeals(context, scope, range, state),
  ]);
  const rowsByDay = groupBy(rows, (row) => row.business_day);
  return daysOf(range).map((day) => {
    const ofDay = rowsByDay.get(day) ?? [];
    const platforms = PLATFORMS.map((name) => [name, addMeasures(ofDay.filter((row) => row.platform === name))]);
    return {
      business_day: day,
      ...toCounts(addMeasures(ofDay)),
      platforms: Object.fromEntries(platforms) as Day['platforms'],
      ...toQueryResults(ofDay.filter((row) => row.source_type === 'query')),
      ...sealOf(day),
    };
  });
}

type DayRow = Measures & SourceCounts & Record<'business_day' | 'platform' | 'source_type', string>;

/** One source's daily rollup does not say whether a run succeeded, so its runs are summed instead. */
function sumDays(clickhouse: ClickHouse, where: Narrowing, range: DayRange): Promise<DayRow[]> {
  if (where.source_id)
    return clickhouse.query(`${DAYS_OF_SOURCE} AND ${conditionsOf(where)} GROUP BY ALL`, parametersOf(range, where));
  return sumRollup(clickhouse, {
    sums: [...MEASURES, 'completed_source_count', 'productive_source_count'],
    range,
    where,
    by: ['business_day', 'platform', 'source_type'],
  });
}

function toQueryResults(rows: SourceCounts[]): QueryResults {
  const sum = (name: keyof SourceCounts) => sumOf(rows, (row) => row[name]);
  const [completed, productive] = [sum('completed_source_count'), sum('productive_source_count')];
  return {
    completed_query_count: completed,
    productive_query_count: productive,
    productive_query_rate: rate(productive, completed),
  };
}

async function readSeals(
  { db }: ReadContext,
  { package_id, isWholePackage }: Scope,
  { from, to }: DayRange,
  { sealed_through }: WarehouseState,
) {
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

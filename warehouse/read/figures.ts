// The figures of one package or source: its funnel, its sources, its days, and the revisions of those days.
import { z } from 'zod';
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import { addDays, daysOf, requireForwardRange, type BusinessDay, type DayRange } from '../../core/calendar.ts';
import { groupBy, sumOf } from '../../core/collections.ts';
import { businessDay, idText } from '../../core/contracts/common.ts';
import type {
  Contribution,
  Day,
  DayCounts,
  DayRangeQuery,
  DaySummary,
  FiguresQuery,
  ListedRevision,
  Metrics,
  QueryResults,
  RevisionsQuery,
  SourceFigures,
} from '../../core/contracts/figures.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import { fieldsOf } from '../../core/figures.ts';
import { rate } from '../../core/report/funnel.ts';
import { PLATFORMS, type SourceType } from '../../core/vocabulary.ts';
import { anyCasePattern, onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import { addMeasures, lossesOf, MEASURES, NO_MEASURES, toCounts, toDayCounts } from '../model.ts';
import { readState, type WarehouseState } from '../write/state.ts';
import { lastSevenDays, packageOfSource, resolveDayRange, type ReadContext, type Subject } from './query.ts';
import { filtersOf, sumRollup, type Filters, type SourceCount } from './rollups.ts';

interface Scope {
  package_id: string;
  filters: Filters;
  isWholePackage: boolean;
}

/** A deleted source keeps its figures, for as long as its package is there. */
async function scopeOf(db: Queryable, subject: Subject, { platform, source_type }: FiguresQuery): Promise<Scope> {
  const source_id = 'source_id' in subject ? subject.source_id : undefined;
  const { package_id } = await requirePackage(
    db,
    'source_id' in subject ? await packageOfSource(db, subject) : subject.package_id,
  );
  return {
    package_id,
    filters: filtersOf({ package_id, source_id, platform, source_type }),
    isWholePackage: !source_id && !platform && !source_type,
  };
}

export async function readMetrics(context: ReadContext, subject: Subject, query: FiguresQuery): Promise<Metrics> {
  const { filters } = await scopeOf(context.db, subject, query);
  const range = resolveDayRange(context.clock, query);
  const { folded_at } = await readState(context.db);
  const [sums = NO_MEASURES] = await sumRollup(context.clickhouse, { range, filters });
  const counts = toCounts(sums);
  return {
    ...range,
    ...counts,
    not_ingested_count: counts.candidate_count - counts.ingested_count,
    losses: lossesOf(counts),
    updated_at: folded_at,
  };
}

/** What a package's Queries and its accounts brought in. The two add up to its metrics. */
export async function readContribution(
  { db, clickhouse, clock }: ReadContext,
  package_id: string,
  query: DayRangeQuery,
): Promise<Contribution> {
  const { filters } = await scopeOf(db, { package_id }, {});
  const range = resolveDayRange(clock, query);
  const sums = await sumRollup(clickhouse, { range, filters, dimensions: ['source_type'] });
  const sizes = await db.query<{ source_type: SourceType; size: number }>(
    sql`SELECT source_type, count(*) AS size FROM source
    WHERE package_id = ${package_id} AND deleted_at IS NULL GROUP BY source_type`,
  );
  const of = (type: SourceType) => ({
    ...toCounts(sums.find((row) => row.source_type === type) ?? NO_MEASURES),
    source_count: sizes.find((row) => row.source_type === type)?.size ?? 0,
  });
  return { ...range, query: of('query'), account: of('account') };
}

type SourceRow = Pick<SourceFigures, 'source_id' | 'source_type' | 'platform' | 'label' | 'is_deleted'>;

/** Deleted sources keep their rows, so that the rows add up to the package. */
export async function listSourceFigures(
  { db, clickhouse, clock }: ReadContext,
  package_id: string,
  query: FiguresQuery & PageRequest,
): Promise<Page<SourceFigures>> {
  const { filters } = await scopeOf(db, { package_id }, query);
  const { platform, source_type } = query;
  const after = readPageToken(query.page_token, idText);
  const sources = await db.query<SourceRow>(sql`
    SELECT source_id, source_type, platform, label, deleted_at IS NOT NULL AS is_deleted FROM source
    WHERE ${allOf(
      sql`package_id = ${package_id}`,
      after && sql`source_id > ${after}`,
      platform && sql`platform = ${platform}`,
      source_type && sql`source_type = ${source_type}`,
    )}
    ORDER BY source_id LIMIT ${query.page_size + 1}`);
  const sums = await sumRollup(clickhouse, {
    range: resolveDayRange(clock, query),
    filters: { ...filters, source_id: sources.map((source) => source.source_id) },
    dimensions: ['source_id'],
  });
  const sumsOf = new Map(sums.map((row) => [row.source_id, row]));
  const rows = sources.map((source) => ({ ...source, ...toCounts(sumsOf.get(source.source_id) ?? NO_MEASURES) }));
  return toPage(rows, query.page_size, (row) => row.source_id);
}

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
    sumRollup(context.clickhouse, {
      measures: [...MEASURES, 'completed_source_count', 'productive_source_count'],
      dimensions: ['business_day', 'platform', 'source_type'],
      filters: scope.filters,
      range,
    }),
    readSeals(context, scope, range, state),
  ]);
  const rowsByDay = groupBy(rows, (row) => row.business_day);
  return daysOf(range).map((day) => {
    const ofDay = rowsByDay.get(day) ?? [];
    return {
      business_day: day,
      ...toCounts(addMeasures(ofDay)),
      platforms: fieldsOf(PLATFORMS, (name) => addMeasures(ofDay.filter((row) => row.platform === name))),
      ...toQueryResults(ofDay.filter((row) => row.source_type === 'query')),
      ...sealOf(day),
    };
  });
}

function toQueryResults(rows: Record<SourceCount, number>[]): QueryResults {
  const sum = (name: SourceCount) => sumOf(rows, (row) => row[name]);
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
  const isInScope = sql`package_id = ${package_id} AND business_day BETWEEN ${from}::text::date AND ${to}::text::date`;
  // A day that was sealed at zero and never revised has no row.
  const rows = await db.query<{ business_day: BusinessDay; counts: DayCounts | null; is_revised: boolean }>(sql`
    SELECT business_day, sealed.counts, revised.business_day IS NOT NULL AS is_revised
    FROM (SELECT business_day, counts FROM sealed_day WHERE ${isInScope}) AS sealed
    FULL JOIN (SELECT DISTINCT business_day FROM day_revision WHERE ${isInScope}) AS revised USING (business_day)`);
  const byDay = new Map(rows.map((row) => [row.business_day, row]));
  return (day: BusinessDay): Pick<Day, 'is_sealed' | 'is_revised' | 'sealed'> => {
    const is_sealed = sealed_through !== null && day <= sealed_through;
    const { counts, is_revised = false } = byDay.get(day) ?? {};
    return { is_sealed, is_revised, sealed: is_sealed && isWholePackage ? (counts ?? toDayCounts(NO_MEASURES)) : null };
  };
}

/** Changes to sealed days, newest first: of one package, or of all. */
export async function listRevisions(db: Queryable, query: RevisionsQuery): Promise<Page<ListedRevision>> {
  const { package_id, from, to, cause, batch_id, keyword, page_size } = query;
  if (package_id) await requirePackage(db, package_id);
  requireForwardRange(query);
  const after = readPageToken(query.page_token, z.int());
  const rows = await db.query<ListedRevision>(sql`
    SELECT r.*, p.name AS package_name, p.is_sample
    FROM day_revision r JOIN strategy_package p USING (package_id)
    WHERE ${allOf(
      after !== null && sql`r.revision_number < ${after}::bigint`,
      package_id && sql`r.package_id = ${package_id}`,
      from && sql`r.business_day >= ${from}::text::date`,
      to && sql`r.business_day <= ${to}::text::date`,
      cause && sql`r.cause = ${cause}`,
      batch_id && sql`r.batch_id = ${batch_id}`,
      keyword && sql`concat_ws(E'\\n', r.reason, r.actor, p.name, r.run_ids) ~ ${anyCasePattern(keyword)}`,
    )}
    ORDER BY r.revision_number DESC LIMIT ${page_size + 1}`);
  return toPage(rows, page_size, (row) => row.revision_number);
}

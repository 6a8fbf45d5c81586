import { isDeepStrictEqual } from 'node:util';
import type { DayCounts, DayRevision } from '../../core/contracts/figures.ts';
import type { ClickHouse, QueryParameters } from '../../infra/clickhouse/clickhouse.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { raw, sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { NO_MEASURES, SUM_OF_MEASURES, toDayCounts, type Measures } from '../model.ts';
import { packagesWithOpenHistory, type WarehouseState } from './state.ts';

const SEALED = 'business_day <= {through: Date} AND package_id NOT IN {open: Array(String)}';
const TOUCHED = `(business_day, package_id) IN (
  SELECT toDate(started_at), package_id FROM report
  WHERE run_id IN (SELECT run_id FROM fold_run WHERE version > {watermark: UInt64})
    AND toDate(started_at) <= {through: Date})`;

export type NewRevision = Omit<DayRevision, 'created_at'>;
export type PackageDay = Pick<DayRevision, 'package_id' | 'business_day'>;
export type DayChange = PackageDay & Pick<DayRevision, 'before' | 'after'>;

/** Sorts by day. */
export const keyOfDay = ({ business_day, package_id }: PackageDay) => `${business_day} ${package_id}`;

export const sumDays = (clickhouse: ClickHouse, condition: string, parameters: QueryParameters) =>
  clickhouse.query<PackageDay & Measures>(
    `SELECT package_id, business_day, ${SUM_OF_MEASURES} FROM rollup_daily FINAL WHERE ${condition}
     GROUP BY package_id, business_day ORDER BY business_day, package_id`,
    parameters,
  );

/** The sealed days whose figures differ from their last record: of all, or of those that the running fold touched. */
export async function findChangedDays(
  { db, clickhouse }: Pick<Stores, 'db' | 'clickhouse'>,
  { watermark, sealed_through: through }: WarehouseState,
  scope: 'all' | 'touched',
): Promise<DayChange[]> {
  if (through === null) return [];
  const condition = scope === 'all' ? SEALED : `${SEALED} AND ${TOUCHED}`;
  const days = await sumDays(clickhouse, condition, { watermark, through, open: await packagesWithOpenHistory(db) });
  if (days.length === 0) return [];
  // What each day last stood at, or null if it has always been empty.
  const recorded = await db.query<{ counts: DayCounts | null }>(sql`
    SELECT coalesce(
      (SELECT after FROM day_revision r
       WHERE r.package_id = day.package_id AND r.business_day = day.business_day
       ORDER BY revision_number DESC LIMIT 1),
      (SELECT counts FROM sealed_day s WHERE s.package_id = day.package_id AND s.business_day = day.business_day)
    ) AS counts
    FROM unnest(
      ${days.map((day) => day.package_id)}::text[], ${days.map((day) => day.business_day)}::text[]::date[]
    ) WITH ORDINALITY AS day (package_id, business_day, number)
    ORDER BY number`);
  return days.flatMap(({ package_id, business_day, ...sums }, index) => {
    const before = recorded[index]?.counts ?? toDayCounts(NO_MEASURES);
    const after = toDayCounts(sums);
    return isDeepStrictEqual(before, after) ? [] : { package_id, business_day, before, after };
  });
}

export async function recordDayRevisions(tx: Queryable, revisions: NewRevision[], now: Date): Promise<void> {
  if (revisions.length === 0) return;
  const columns = raw('package_id, business_day, before, after, cause, reason, actor, batch_id, run_ids');
  await tx.query(sql`
    INSERT INTO day_revision (${columns}, created_at)
    SELECT ${columns}, ${now} FROM jsonb_populate_recordset(NULL::day_revision, ${JSON.stringify(revisions)}::text::jsonb)`);
}

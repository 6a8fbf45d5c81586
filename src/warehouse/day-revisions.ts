import { isDeepStrictEqual } from 'node:util';
import type { BusinessDay } from '../core/business-day.ts';
import type { DayCounts, DayRevision } from '../core/contracts/revisions.ts';
import { onlyRow, type Queryable } from '../storage/database.ts';
import { statement } from '../storage/sql-files.ts';
import type { Stores } from '../storage/stores.ts';
import type { RunToFold } from './fold-queue.ts';
import { NO_MEASURES, SUM_OF_MEASURES, toDayCounts, type Measures } from './measures.ts';
import type { WarehouseState } from './state.ts';

const LAST_RECORDED_COUNTS = statement('postgres', 'warehouse/last-recorded-counts');
const TOUCHED_SEALED_DAYS = `
  SELECT package_id, business_day, ${SUM_OF_MEASURES}
  FROM rollup_daily FINAL
  WHERE (business_day, package_id) IN (
    SELECT toDate(started_at), package_id FROM report
    WHERE run_id IN (SELECT run_id FROM fold_run WHERE version > {mark: UInt64}) AND toDate(started_at) <= {through: Date}
  )
  GROUP BY package_id, business_day
  ORDER BY business_day, package_id`;
const MOST_RUN_IDS = 20;

type NewRevision = Omit<DayRevision, 'created_at'>;

/** The sealed days that the running fold has moved away from their last record. */
export async function findDayRevisions(
  { db, clickhouse }: Pick<Stores, 'db' | 'clickhouse'>,
  { mark, sealed_through: through }: WarehouseState,
  runs: RunToFold[],
): Promise<NewRevision[]> {
  if (through === null) return [];
  const days = await clickhouse.query<Measures & { package_id: string; business_day: BusinessDay }>(
    TOUCHED_SEALED_DAYS,
    { mark, through },
  );
  if (days.length === 0) return [];
  const recorded = await db.query<{ counts: DayCounts | null }>(LAST_RECORDED_COUNTS, [
    days.map((day) => day.package_id),
    days.map((day) => day.business_day),
  ]);
  return days.flatMap(({ package_id, business_day, ...sums }, index) => {
    const before = recorded[index]?.counts ?? toDayCounts(NO_MEASURES);
    const after = toDayCounts(sums);
    if (isDeepStrictEqual(before, after)) return [];
    return { package_id, business_day, before, after, ...explain(runs, package_id, business_day) };
  });
}

// A day can also change through a run of another day, which took a primary from it, or one that left the package.
function explain(runs: RunToFold[], packageId: string, day: BusinessDay) {
  const ofPackage = runs.filter((run) => run.package_id === packageId);
  const ofDay = ofPackage.filter((run) => run.business_day === day);
  const behind = [ofDay, ofPackage].find((some) => some.length > 0) ?? runs;
  const { cause, reason, batch_id } = onlyRow(behind);
  return {
    cause,
    reason: reason ?? cause,
    batch_id,
    actor: [...new Set(behind.map((run) => run.actor))].join(', '),
    run_ids: [...new Set(behind.map((run) => run.run_id))].slice(0, MOST_RUN_IDS),
  };
}

export async function recordDayRevisions(tx: Queryable, revisions: NewRevision[], now: Date): Promise<void> {
  if (revisions.length === 0) return;
  const columns = 'package_id, business_day, before, after, cause, reason, actor, batch_id, run_ids';
  await tx.query(
    `INSERT INTO day_revision (${columns}, created_at)
     SELECT ${columns}, $2 FROM jsonb_populate_recordset(NULL::day_revision, $1::text::jsonb)`,
    [JSON.stringify(revisions), now],
  );
}

import { isDeepStrictEqual } from 'node:util';
import type { BusinessDay } from '../../core/business-day.ts';
import type { DayCounts } from '../../core/contracts/figures.ts';
import type { DayRevision } from '../../core/contracts/revisions.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import type { Stores } from '../../infra/stores.ts';
import type { RunToFold } from './fold-queue.ts';
import { NO_MEASURES, SUM_OF_MEASURES, toDayCounts, type Measures } from '../model.ts';
import { packagesWithOpenHistory } from './open-history.ts';
import type { WarehouseState } from './state.ts';

const LAST_RECORDED_COUNTS = statement('postgres', 'warehouse/last-recorded-counts');
const TOUCHED = `(business_day, package_id) IN (
  SELECT toDate(started_at), package_id FROM report
  WHERE run_id IN (SELECT run_id FROM fold_run WHERE version > {mark: UInt64}) AND toDate(started_at) <= {through: Date})`;
const sealedDaysWhere = (condition: string) => `
  SELECT package_id, business_day, ${SUM_OF_MEASURES}
  FROM rollup_daily FINAL
  WHERE ${condition} AND package_id NOT IN {open: Array(String)}
  GROUP BY package_id, business_day
  ORDER BY business_day, package_id`;
const DAYS_IN_SCOPE = { touched: sealedDaysWhere(TOUCHED), all: sealedDaysWhere('business_day <= {through: Date}') };
const MOST_RUN_IDS = 20;

type NewRevision = Omit<DayRevision, 'created_at'>;
export type DayChange = Pick<DayRevision, 'package_id' | 'business_day' | 'before' | 'after'>;

/** The sealed days whose figures differ from their last record: of all, or of those that the running fold touched. */
export async function findChangedDays(
  { db, clickhouse }: Pick<Stores, 'db' | 'clickhouse'>,
  { mark, sealed_through: through }: WarehouseState,
  scope: keyof typeof DAYS_IN_SCOPE,
): Promise<DayChange[]> {
  if (through === null) return [];
  const days = await clickhouse.query<Measures & { package_id: string; business_day: BusinessDay }>(
    DAYS_IN_SCOPE[scope],
    { mark, through, open: await packagesWithOpenHistory(db) },
  );
  if (days.length === 0) return [];
  const recorded = await db.query<{ counts: DayCounts | null }>(LAST_RECORDED_COUNTS, [
    days.map((day) => day.package_id),
    days.map((day) => day.business_day),
  ]);
  return days.flatMap(({ package_id, business_day, ...sums }, index) => {
    const before = recorded[index]?.counts ?? toDayCounts(NO_MEASURES);
    const after = toDayCounts(sums);
    return isDeepStrictEqual(before, after) ? [] : { package_id, business_day, before, after };
  });
}

/** Says which of the folded runs are behind a change. It need not be one of that day: primaries and runs can move. */
export function explainChange(change: DayChange, runs: RunToFold[]): NewRevision {
  const ofPackage = runs.filter((run) => run.package_id === change.package_id);
  const ofDay = ofPackage.filter((run) => run.business_day === change.business_day);
  const behind = [ofDay, ofPackage].find((some) => some.length > 0) ?? runs;
  const { cause, reason, batch_id } = onlyRow(behind);
  return {
    ...change,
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

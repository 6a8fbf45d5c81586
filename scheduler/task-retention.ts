import { startOfDay, type BusinessDay } from '../core/calendar.ts';
import type { Queryable } from '../infra/postgres/database.ts';
import { WRITER_LOCKS } from '../infra/postgres/locks.ts';
import { longStatement, sql } from '../infra/postgres/sql.ts';
import { changeSchedules, type SchedulerContext } from './schedule-lock.ts';

const findExpiredSql = longStatement<{ sourceIds: string[]; before: Date; keptOfEach: number; limit: number }>(
  'scheduler/find-expired',
);
const deleteExpiredSql = longStatement<{ taskIds: string[]; dayStart: Date }>('scheduler/delete-expired');

/** A source's latest tasks never expire: what its next run recalls and skips comes from them. */
export const TASKS_KEPT_OF_A_SOURCE = 20;
const SOURCES_AT_ONCE = 200;
const TASKS_AT_ONCE = 250;
// Some releases of Postgres bin a time wrongly if it is before the origin.
const AN_EARLY_DAY_START = startOfDay('2000-01-01');

/** Deletes the tasks that closed before `firstKeptDay`, with their leases. A pass that was finished is not repeated. */
export async function expireTasks(
  context: SchedulerContext,
  firstKeptDay: BusinessDay,
  stopping: AbortSignal,
): Promise<void> {
  const { db } = context;
  if ((await db.query(sql`SELECT FROM task_expiry WHERE finished_before >= ${firstKeptDay}::date`)).length > 0) return;
  const before = startOfDay(firstKeptDay);
  for (let sourceIds = await sourcesAfter(db); sourceIds.length > 0; sourceIds = await sourcesAfter(db, sourceIds)) {
    while (!stopping.aborted && (await deletePortion(context, sourceIds, before))) await db.giveWay?.();
    if (stopping.aborted) return;
  }
  await db.query(sql`UPDATE task_expiry SET finished_before = ${firstKeptDay}::date`);
}

/** Samples are left out: removing them finds their copies in the warehouse through their leases. */
async function sourcesAfter(db: Queryable, last: string[] = []): Promise<string[]> {
  const rows = await db.query<{ source_id: string }>(sql`
    SELECT source_id FROM schedule_policy WHERE source_id > ${last.at(-1) ?? ''} AND NOT is_sample
    ORDER BY source_id LIMIT ${SOURCES_AT_ONCE}`);
  return rows.map(({ source_id }) => source_id);
}

/** Gives whether there may be more. */
async function deletePortion(context: SchedulerContext, sourceIds: string[], before: Date): Promise<boolean> {
  const find = findExpiredSql({ sourceIds, before, keptOfEach: TASKS_KEPT_OF_A_SOURCE, limit: TASKS_AT_ONCE });
  if ((await context.db.query(find)).length === 0) return false;
  // A rebuild holds this lock while it queues every lease to be copied again, and would take a deleted one for erased.
  return context.db.exclusive(WRITER_LOCKS.fold, () =>
    changeSchedules(context, async (tx) => {
      const taskIds = (await tx.query<{ task_id: string }>(find)).map(({ task_id }) => task_id);
      await tx.query(sql`SET LOCAL crawlbook.keeps_copies = 'on'`);
      await tx.query(deleteExpiredSql({ taskIds, dayStart: AN_EARLY_DAY_START }));
      return taskIds.length === TASKS_AT_ONCE;
    }),
  );
}

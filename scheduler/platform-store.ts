import { addDays, businessDayOf, startOfDay } from '../core/business-day.ts';
import { PRIORITIES, type Platform, type Priority } from '../core/vocabulary.ts';
import type { Queryable, Transaction } from '../infra/postgres/database.ts';
import { statement } from '../infra/sql-files.ts';
import type { PlatformControl } from './platform-control.ts';

const LOAD_PLATFORMS = statement('postgres', 'scheduler/load-platforms');
const SAVE_PLATFORMS = statement('postgres', 'scheduler/save-platforms');
const COUNT_DUE_TODAY = statement('postgres', 'scheduler/count-due-today');

type PlatformControls = Record<Platform, PlatformControl>;

export async function loadPlatforms(db: Queryable, now: Date): Promise<PlatformControls> {
  const rows = await db.query<PlatformControl>(LOAD_PLATFORMS, [businessDayOf(now)]);
  return Object.fromEntries(rows.map((row) => [row.platform, row])) as PlatformControls;
}

/** The caller holds the schedule lock. */
export async function savePlatforms(tx: Transaction, controls: PlatformControl[]): Promise<void> {
  await tx.query(SAVE_PLATFORMS, [JSON.stringify(controls)]);
}

/** The tasks that are still to start today. Counting a priority may stop at `enough`. */
export async function countDueToday(
  db: Queryable,
  platform: Platform,
  now: Date,
  enough: number | null = null,
): Promise<Record<Priority, number>> {
  const tomorrow = startOfDay(addDays(businessDayOf(now), 1));
  const parameters = [platform, PRIORITIES, now, tomorrow, enough];
  const rows = await db.query<{ priority: Priority; task_count: number }>(COUNT_DUE_TODAY, parameters);
  const counts = { high: 0, normal: 0, low: 0 };
  for (const { priority, task_count } of rows) counts[priority] = task_count;
  return counts;
}

import { addDays, businessDayOf, startOfDay } from '../core/calendar.ts';
import { HOUR } from '../core/clock.ts';
import { startLoop, type BackgroundLoop } from '../infra/background-loop.ts';
import { attemptJob } from '../infra/job-failures.ts';
import type { Stores } from '../infra/stores.ts';
import { expireTasks } from '../scheduler/task-retention.ts';
import { deleteExpiredSteps, expireSteps } from '../warehouse/maintenance/step-retention.ts';
import { refreshMirrors } from '../warehouse/write/mirror.ts';
import { expireHeldReports } from './held-reports.ts';

/** How many days before today are kept. For ever, if unset. */
export interface Retention {
  stepRetentionDays?: number | undefined;
  taskRetentionDays?: number | undefined;
  heldRetentionDays?: number | undefined;
}

export const startRetention = (stores: Stores, retention: Retention): BackgroundLoop =>
  startLoop({ name: 'retention', idleMs: HOUR, logger: stores.logger }, async (stopping) => {
    await applyRetention(stores, retention, stopping);
    return false;
  });

export function applyRetention(
  stores: Stores,
  { stepRetentionDays, taskRetentionDays, heldRetentionDays }: Retention,
  stopping: AbortSignal,
): Promise<void> {
  const daysAgo = (days: number) => addDays(businessDayOf(stores.clock.now()), -days);
  return attemptJob(stores, 'retention', stopping, async () => {
    try {
      if (stepRetentionDays !== undefined) await expireSteps(stores, stepRetentionDays);
      // Also without a retention: old reports and rebuilds bring back steps of days that expired earlier.
      await deleteExpiredSteps(stores.clickhouse);
    } finally {
      // Steps that cannot be deleted must not fill Postgres too.
      if (heldRetentionDays !== undefined) {
        await expireHeldReports(stores.db, startOfDay(daysAgo(heldRetentionDays)), stopping);
      }
      if (taskRetentionDays !== undefined) {
        await refreshMirrors(stores, stopping);
        await expireTasks(stores, daysAgo(taskRetentionDays), stopping);
      }
    }
  });
}

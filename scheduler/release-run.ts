import { SECOND } from '../core/clock.ts';
import type { Release } from '../core/contracts/tasks.ts';
import { loadAttempt, saveAttempts } from './attempt-store.ts';
import { waitForReports, type LeaseContext } from './read-horizon.ts';
import { changeSchedules } from './schedule-lock.ts';
import { expireIfOverdue, release } from './transitions.ts';

const PATIENCE_MS = 2 * SECOND;

/** Hands a run's task back to the queue. A run that has ended stays as it ended. */
export async function releaseRun(context: LeaseContext, runId: string): Promise<Release> {
  // The run's last report may still be in the log, and finished work must not be handed out again.
  const horizon = await waitForReports(context, PATIENCE_MS);
  return changeSchedules(context, async (tx) => {
    const attempt = await loadAttempt(tx, runId);
    if (horizon) expireIfOverdue(attempt, horizon.getTime());
    release(attempt);
    await saveAttempts(tx, [attempt]);
    return { run_id: runId, is_released: attempt.lease.outcome === 'released' };
  });
}

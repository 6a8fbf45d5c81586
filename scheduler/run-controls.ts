import { toBusinessTime } from '../core/calendar.ts';
import { SECOND } from '../core/clock.ts';
import { groupBy, sumOf } from '../core/collections.ts';
import { MOST_RETRIES, type CancelledRun, type RetryResult, type RetrySkip } from '../core/contracts/run-controls.ts';
import { AppError } from '../core/errors.ts';
import type { Actor } from '../core/roles.ts';
import type { Queryable } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import { recordAudit } from '../people/audit.ts';
import { loadAttempt, saveAttempts } from './attempt-store.ts';
import { waitForReports, type LeaseContext } from './lease-expiry.ts';
import { changeSchedules } from './schedule-lock.ts';
import { makeDue } from './source-controls.ts';
import { cancel, expireIfOverdue } from './transitions.ts';

// A run's last report may still be in the log. Both actions wait this long for it to be read.
const REPORT_WAIT_MS = 2 * SECOND;

/** Ends a run and its task. A repeat changes nothing. */
export async function cancelRun(context: LeaseContext, actor: Actor, run_id: string): Promise<CancelledRun> {
  const watermark = await waitForReports(context, REPORT_WAIT_MS);
  return changeSchedules(context, async (tx, now) => {
    const attempt = await loadAttempt(tx, run_id);
    const { lease, policy } = attempt;
    const { package_id, source_id, status } = policy;
    if (watermark) expireIfOverdue(attempt, watermark.getTime());
    if (lease.outcome === null) {
      cancel(attempt, now.getTime());
      await saveAttempts(tx, [attempt]);
      const after_value = { run_id, status: policy.status, next_run_at: policy.next_run_at };
      await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
        { action: 'source.cancel_run', source_id, before_value: { run_id, status }, after_value },
      ]);
    } else if (lease.outcome !== 'cancelled') {
      throw new AppError('conflict', 'RUN_ENDED', `Run ${run_id} has already ended: ${lease.outcome}.`);
    }
    const next_run_at =
      policy.status === 'paused' ? null : policy.next_run_at && toBusinessTime(Date.parse(policy.next_run_at));
    return { run_id, status: 'cancelled', source_id, source_status: policy.status, next_run_at };
  });
}

/** A source's failed runs: how many, and the latest. */
export interface FailedSource {
  source_id: string;
  run_count: number;
  run_id: string;
  started_ms: number;
}

/** Makes each source due once, as "run now" does. What is skipped is decided under the lock that reports take. */
export async function retrySources(
  context: LeaseContext,
  actor: Actor,
  failed: FailedSource[],
  dry_run: boolean,
): Promise<RetryResult> {
  await waitForReports(context, REPORT_WAIT_MS);
  const { retried, skipped } = dry_run
    ? await planRetries(context.db, failed, context.clock.now())
    : await changeSchedules(context, async (tx, now) => {
        const plan = await planRetries(tx, failed, now);
        await makeDue(tx, plan.retried, { action: 'source.retry', actor, now });
        return plan;
      });
  return {
    dry_run,
    run_count: sumOf(failed, (source) => source.run_count),
    source_count: failed.length,
    retried_count: retried.length,
    skipped,
    run_ids: retried.map((source) => source.run_id),
  };
}

async function planRetries(db: Queryable, failed: FailedSource[], now: Date) {
  // Each LIMIT keeps a look-up by key. A run that was never leased has no task, so its start stands in.
  const rows = await db.query<{ source_id: string; run_id: string; verdict: RetrySkip | 'retry' }>(sql`
    SELECT failed.source_id, failed.run_id,
      CASE
        WHEN policy.status IS NULL OR policy.status = 'deleted' THEN 'deleted'
        WHEN policy.status = 'completed' OR (
          SELECT true FROM task later
          WHERE later.source_id = policy.source_id AND later.status = 'succeeded'
            AND (later.scheduled_at, later.task_id)
              >= (coalesce(own.scheduled_at, to_timestamp(failed.started_ms / 1000)), coalesce(own.task_id, ''))
          LIMIT 1
        ) THEN 'recovered'
        WHEN policy.status = 'paused' OR NOT policy.enabled THEN 'paused'
        WHEN policy.open_task_id IS NOT NULL AND policy.leasable_at IS NULL THEN 'running'
        WHEN policy.status <> 'error' AND policy.leasable_at <= ${now} THEN 'already_due'
        ELSE 'retry'
      END AS verdict
    FROM json_to_recordset(${JSON.stringify(failed)}::text::json)
      AS failed (source_id text, run_id text, started_ms float8)
    LEFT JOIN LATERAL (SELECT * FROM schedule_policy WHERE source_id = failed.source_id LIMIT 1) policy ON true
    LEFT JOIN LATERAL (
      SELECT task_id, scheduled_at FROM run_lease JOIN task USING (task_id) WHERE run_id = failed.run_id LIMIT 1
    ) own ON true
    ORDER BY failed.started_ms DESC, failed.run_id`);
  const byVerdict = groupBy(rows, (row) => row.verdict);
  const countOf = (verdict: RetrySkip) => byVerdict.get(verdict)?.length ?? 0;
  const retryable = byVerdict.get('retry') ?? [];
  const retried = retryable.slice(0, MOST_RETRIES);
  const skipped = {
    recovered: countOf('recovered'),
    running: countOf('running'),
    already_due: countOf('already_due'),
    paused: countOf('paused'),
    deleted: countOf('deleted'),
    over_limit: retryable.length - retried.length,
  };
  return { retried, skipped };
}

import { businessDayOf, toBusinessTime } from '../core/calendar.ts';
import { SECOND } from '../core/clock.ts';
import {
  TASK_KINDS,
  type LeasedTask,
  type LeaseRequest,
  type Release,
  type Renewal,
  type TaskKind,
} from '../core/contracts/tasks.ts';
import { AppError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import type { PackageStatus } from '../core/vocabulary.ts';
import type { Transaction } from '../infra/postgres/database.ts';
import { longStatement, sql, type Sql } from '../infra/postgres/sql.ts';
import { loadAttempt, saveAttempts, withRules, type VersionRules } from './attempt-store.ts';
import { expireLeases, findWatermark, waitForReports, WORKER_WAIT_MS, type LeaseContext } from './lease-expiry.ts';
import { withListingWindows, type ListingWindow } from './listing-window.ts';
import { startPackages } from './package-progress.ts';
import { findAllowances, sampleAllowances, type Allowance } from './platforms.ts';
import { changeSchedules } from './schedule-lock.ts';
import { expireIfOverdue, release, renew } from './transitions.ts';

const findDueSql = longStatement<{ now: Date; limit: number; samples: boolean; lanes: Sql; kinds: Sql }>(
  'scheduler/find-due',
);

const RELEASE_WAIT_MS = 2 * SECOND;

interface DueRow extends Omit<
  LeasedTask,
  'run_id' | 'task_id' | 'query_text' | 'account_url' | 'lease_expires_at' | keyof VersionRules | keyof ListingWindow
> {
  open_task_id: string | null;
  target: string;
  package_status: PackageStatus;
}

/** Hands out due tasks, by priority and then due time. With `samples` it hands out only those of sample packages. */
export async function leaseTasks(
  context: LeaseContext,
  request: LeaseRequest,
  { samples = false }: { samples?: boolean } = {},
): Promise<LeasedTask[]> {
  const kinds = kindsWantedBy(request);
  const wanted = sql`
    unnest(${kinds.map((kind) => kind.platform)}::text[], ${kinds.map((kind) => kind.source_type)}::text[])
      AS wanted (platform, source_type)`;
  const platforms = [...new Set(kinds.map(({ platform }) => platform))];
  const watermark = await findWatermark(context, WORKER_WAIT_MS);
  const { due, tasks } = await changeSchedules(context, async (tx, now) => {
    if (watermark) await expireLeases(tx, watermark);
    if (!samples) {
      await tx.query(sql`
        INSERT INTO worker_lane (worker_id, platform, source_type, last_seen_at)
        SELECT ${request.worker_id}, platform, source_type, ${now} FROM ${wanted}
        ON CONFLICT (worker_id, platform, source_type) DO UPDATE SET last_seen_at = excluded.last_seen_at`);
    }
    const allowances = samples
      ? sampleAllowances(platforms, request.limit)
      : await findAllowances(tx, platforms, request.limit, now);
    const column = (field: keyof Allowance) => allowances.map((allowance) => allowance[field]);
    const lanes = sql`
      unnest(
        ${column('platform')}::text[], ${column('priority')}::text[],
        ${column('rank')}::int[], ${column('new_tasks')}::int[]
      ) AS lane (platform, priority, rank, new_tasks)`;
    const due = await tx.query<DueRow>(findDueSql({ now, limit: request.limit, samples, lanes, kinds: wanted }));
    return { due, tasks: await startRuns(tx, due, request, now) };
  });
  const pending = due.filter((row) => row.package_status === 'pending').map((row) => row.package_id);
  await startPackages(context, [...new Set(pending)]);
  return tasks;
}

function kindsWantedBy({ platforms, source_types, serves }: LeaseRequest): TaskKind[] {
  const isWanted = ({ platform, source_type }: TaskKind) =>
    (platforms?.includes(platform) ?? true) &&
    (source_types?.includes(source_type) ?? true) &&
    (serves?.some((kind) => kind.platform === platform && kind.source_type === source_type) ?? true);
  return TASK_KINDS.filter(isWanted);
}

async function startRuns(
  tx: Transaction,
  due: DueRow[],
  { worker_id, lease_seconds }: LeaseRequest,
  now: Date,
): Promise<LeasedTask[]> {
  if (due.length === 0) return [];
  const expiresAt = toBusinessTime(now.getTime() + lease_seconds * SECOND);
  const tasks = (await withListingWindows(tx, await withRules(tx, due))).map((row) => ({
    run_id: newId('run'),
    task_id: row.open_task_id ?? newId('task'),
    attempt: row.attempt,
    package_id: row.package_id,
    version_id: row.version_id,
    source_type: row.source_type,
    source_id: row.source_id,
    platform: row.platform,
    ...(row.source_type === 'query' ? { query_text: row.target } : { account_url: row.target }),
    rules: row.rules,
    rule_version: row.rule_version,
    scheduled_at: row.scheduled_at,
    lease_expires_at: expiresAt,
    ...row.window,
  }));
  const runs = JSON.stringify(tasks, ['run_id', 'task_id', 'attempt', 'source_id', 'version_id', 'scheduled_at']);
  await tx.query(sql`
    WITH run AS (
      SELECT * FROM json_to_recordset(${runs}::text::json)
        AS run (run_id text, task_id text, attempt int, source_id text, version_id text, scheduled_at timestamptz)
    ),
    taken AS (
      UPDATE schedule_policy policy SET status = 'active', leasable_at = NULL, open_task_id = run.task_id
      FROM run
      WHERE policy.source_id = run.source_id
      RETURNING policy.schedule_policy_id, policy.package_id, policy.source_type, policy.source_id, policy.platform,
        policy.schedule_period, policy.is_sample, run.task_id, run.attempt, run.scheduled_at
    ),
    spent AS (
      INSERT INTO platform_usage (platform, business_day, task_count)
      SELECT platform, ${businessDayOf(now)}, count(*) FROM taken WHERE attempt = 1 AND NOT is_sample GROUP BY platform
      ON CONFLICT (platform, business_day) DO UPDATE SET task_count = platform_usage.task_count + excluded.task_count
    ),
    retried AS (
      UPDATE task SET status = 'running', attempt = run.attempt
      FROM run WHERE run.attempt > 1 AND task.task_id = run.task_id
    ),
    created AS (
      INSERT INTO task (
        task_id, schedule_policy_id, package_id, source_type, source_id, platform, status, scheduled_at, attempt,
        schedule_period_before
      )
      SELECT task_id, schedule_policy_id, package_id, source_type, source_id, platform, 'running', scheduled_at,
        attempt, schedule_period
      FROM taken
      WHERE attempt = 1
    )
    INSERT INTO run_lease (run_id, task_id, attempt, version_id, worker_id, leased_at, lease_seconds, lease_expires_at)
    SELECT run_id, task_id, attempt, version_id, ${worker_id}, ${now}, ${lease_seconds}, ${expiresAt} FROM run`);
  return tasks;
}

/** Extends a lease that is still held, by its original length. */
export async function renewLease(context: LeaseContext, runId: string): Promise<Renewal> {
  const watermark = await findWatermark(context, WORKER_WAIT_MS);
  return changeSchedules(context, async (tx, now) => {
    const attempt = await loadAttempt(tx, runId);
    const { lease } = attempt;
    if (watermark) expireIfOverdue(attempt, watermark.getTime());
    if (lease.outcome !== null) {
      const { outcome } = lease;
      throw new AppError('conflict', 'LEASE_LOST', `The lease of run ${runId} has ended: ${outcome}.`, { outcome });
    }
    renew(attempt, now.getTime());
    // A worker that renews is alive, even if it asks for no new task.
    await tx.query(sql`
      WITH renewed AS (
        UPDATE run_lease SET lease_expires_at = ${lease.lease_expires_at} WHERE run_id = ${runId}
        RETURNING worker_id, task_id
      )
      UPDATE worker_lane lane SET last_seen_at = ${now}
      FROM renewed JOIN task USING (task_id)
      WHERE (lane.worker_id, lane.platform, lane.source_type) = (renewed.worker_id, task.platform, task.source_type)`);
    return { run_id: runId, lease_expires_at: lease.lease_expires_at };
  });
}

/** Hands a run's task back to the queue. A run that has ended stays as it ended. */
export async function releaseRun(context: LeaseContext, runId: string): Promise<Release> {
  // The run's last report may still be in the log, and finished work must not be handed out again.
  const watermark = await waitForReports(context, RELEASE_WAIT_MS);
  return changeSchedules(context, async (tx) => {
    const attempt = await loadAttempt(tx, runId);
    if (watermark) expireIfOverdue(attempt, watermark.getTime());
    release(attempt);
    await saveAttempts(tx, [attempt]);
    return { run_id: runId, is_released: attempt.lease.outcome === 'released' };
  });
}

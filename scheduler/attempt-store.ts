import { AppError } from '../core/errors.ts';
import { completeRules, type PackageRules } from '../core/package-rules.ts';
import type { Queryable, Transaction } from '../infra/postgres/database.ts';
import { longStatement, sql } from '../infra/postgres/sql.ts';
import { alertOfFailedTasks } from './failure-alerts.ts';
import type { Attempt, Lease, NewFrequencyEvent, Policy, Task } from './transitions.ts';

const saveAttemptsSql =
  longStatement<Record<'leases' | 'tasks' | 'policies' | 'events', string>>('scheduler/save-attempts');

// Only what can change is sent back: reading JSON is much of what saving costs Postgres.
const SAVED_OF_LEASE: (keyof Lease)[] = ['run_id', 'lease_expires_at', 'outcome', 'revision'];
const SAVED_OF_TASK: (keyof Task)[] = [
  'task_id',
  'status',
  'schedule_period_after',
  'error_code',
  'closed_at',
  'rate_limited_attempts',
  'released_attempts',
];
const SAVED_OF_POLICY: (keyof Policy)[] = [
  'source_id',
  'status',
  'schedule_period',
  'previous_schedule_period',
  'consecutive_low_yield_runs',
  'next_run_at',
  'leasable_at',
  'open_task_id',
  'completed_at',
  'paused_reason',
  'consecutive_unreachable_tasks',
  'listing_weight',
  'empty_listing_weight',
  'consecutive_failed_tasks',
];

type AttemptRow = Pick<Attempt, 'lease' | 'task' | 'policy'> & { version_id: string };

/** By run id, without runs that were never leased. The caller holds the schedule lock. */
export async function loadAttempts(tx: Transaction, runIds: string[]): Promise<Map<string, Attempt>> {
  // Each LIMIT keeps a look-up by key, whatever the planner believes of the table's size.
  const rows = await tx.query<AttemptRow>(sql`
    SELECT row_to_json(lease) AS lease, row_to_json(task) AS task, row_to_json(policy) AS policy, run.version_id
    FROM unnest(${runIds}::text[]) AS wanted (id)
    CROSS JOIN LATERAL (SELECT * FROM run_lease WHERE run_id = wanted.id LIMIT 1) run
    CROSS JOIN LATERAL (
      SELECT run.run_id, run.attempt, run.lease_seconds, run.leased_at, run.lease_expires_at, run.outcome, run.revision,
        run.worker_id
    ) lease
    CROSS JOIN LATERAL (
      SELECT task_id, source_id, status, attempt, scheduled_at, schedule_period_after, error_code, closed_at,
        rate_limited_attempts, released_attempts
      FROM task WHERE task_id = run.task_id LIMIT 1
    ) task
    CROSS JOIN LATERAL (
      SELECT package_id, source_type, source_id, status, schedule_period, previous_schedule_period,
        consecutive_low_yield_runs, next_run_at, leasable_at, open_task_id, completed_at, platform, is_period_locked,
        paused_reason, consecutive_unreachable_tasks, consecutive_failed_tasks, is_sample,
        listing_weight, empty_listing_weight
      FROM schedule_policy WHERE source_id = task.source_id LIMIT 1
    ) policy`);
  const attempts = await withRules(tx, rows);
  const tasks = new Map<string, Task>();
  const policies = new Map<string, Policy>();
  for (const attempt of attempts) {
    attempt.task = tasks.get(attempt.task.task_id) ?? attempt.task;
    attempt.policy = policies.get(attempt.policy.source_id) ?? attempt.policy;
    tasks.set(attempt.task.task_id, attempt.task);
    policies.set(attempt.policy.source_id, attempt.policy);
  }
  return new Map(attempts.map((attempt) => [attempt.lease.run_id, attempt]));
}

export async function loadAttempt(tx: Transaction, runId: string): Promise<Attempt> {
  const attempt = (await loadAttempts(tx, [runId])).get(runId);
  if (!attempt) throw new AppError('not_found', 'RUN_NOT_FOUND', `No run ${runId} was leased.`);
  return attempt;
}

export async function saveAttempts(
  tx: Transaction,
  attempts: Attempt[],
  events: NewFrequencyEvent[] = [],
): Promise<void> {
  if (attempts.length === 0) return;
  await alertOfFailedTasks(tx, attempts);
  const toJson = (part: 'lease' | 'task' | 'policy', fields: string[]) =>
    JSON.stringify([...new Set(attempts.map((attempt) => attempt[part]))], fields);
  await tx.query(
    saveAttemptsSql({
      leases: toJson('lease', SAVED_OF_LEASE),
      tasks: toJson('task', SAVED_OF_TASK),
      policies: toJson('policy', SAVED_OF_POLICY),
      events: JSON.stringify(events),
    }),
  );
}

export interface VersionRules {
  rules: PackageRules;
  rule_version: string;
}

export async function readVersionRules(db: Queryable, versionIds: string[]): Promise<Map<string, VersionRules>> {
  const versions = await db.query<VersionRules & { version_id: string }>(sql`
    SELECT version_id, rules, rule_version FROM package_version WHERE version_id = ANY (${versionIds}::text[])`);
  return new Map(
    versions.map(({ version_id, rules, rule_version }) => [version_id, { rules: completeRules(rules), rule_version }]),
  );
}

/** Adds to each row the rules of its version. Rules are large, so each version's are read once and shared. */
export async function withRules<Row extends { version_id: string }>(
  db: Queryable,
  rows: Row[],
): Promise<(Row & VersionRules)[]> {
  if (rows.length === 0) return [];
  const byId = await readVersionRules(db, [...new Set(rows.map(({ version_id }) => version_id))]);
  return rows.flatMap((row) => {
    const version = byId.get(row.version_id);
    return version ? Object.assign(row, version) : [];
  });
}

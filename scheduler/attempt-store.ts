import { AppError } from '../core/errors.ts';
import type { Transaction } from '../infra/postgres/database.ts';
import { statement } from '../infra/sql-files.ts';
import type { Attempt, Lease, NewFrequencyEvent, Policy, Task } from './attempt.ts';
import { withRules } from './version-rules.ts';

const LOAD_ATTEMPTS = statement('postgres', 'scheduler/load-attempts');
const SAVE_ATTEMPTS = statement('postgres', 'scheduler/save-attempts');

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
];

type AttemptRow = Pick<Attempt, 'lease' | 'task' | 'policy'> & { version_id: string };

/** By run id, without runs that were never leased. The caller holds the schedule lock. */
export async function loadAttempts(tx: Transaction, runIds: string[]): Promise<Map<string, Attempt>> {
  const attempts = await withRules(tx, await tx.query<AttemptRow>(LOAD_ATTEMPTS, [runIds]));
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
  await tx.query(SAVE_ATTEMPTS, [
    toJson(
      attempts.map(({ lease }) => lease),
      SAVED_OF_LEASE,
    ),
    toJson(
      attempts.map(({ task }) => task),
      SAVED_OF_TASK,
    ),
    toJson(
      attempts.map(({ policy }) => policy),
      SAVED_OF_POLICY,
    ),
    JSON.stringify(events),
  ]);
}

const toJson = <Row>(rows: Row[], fields: (keyof Row & string)[]): string => JSON.stringify([...new Set(rows)], fields);

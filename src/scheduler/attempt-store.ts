import { AppError } from '../core/errors.ts';
import type { Transaction } from '../storage/database.ts';
import { statement } from '../storage/sql-files.ts';
import type { Attempt, NewFrequencyEvent, Policy, Task } from './attempt.ts';

const LOAD_ATTEMPTS = statement('postgres', 'scheduler/load-attempts');
const SAVE_ATTEMPTS = statement('postgres', 'scheduler/save-attempts');

/** By run id, without runs that were never leased. The caller holds the schedule lock. */
export async function loadAttempts(tx: Transaction, runIds: string[]): Promise<Map<string, Attempt>> {
  const attempts = await tx.query<Attempt>(LOAD_ATTEMPTS, [runIds]);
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
  const rowsOf = (part: 'lease' | 'task' | 'policy') =>
    JSON.stringify([...new Set(attempts.map((attempt) => attempt[part]))]);
  await tx.query(SAVE_ATTEMPTS, [rowsOf('lease'), rowsOf('task'), rowsOf('policy'), JSON.stringify(events)]);
}

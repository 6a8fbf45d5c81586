import { SECOND } from '../../core/clock.ts';
import type { JudgementTask } from '../contracts/sampler.ts';
import type { Page } from '../../core/contracts/page-token.ts';
import { toStorableText } from '../../core/text.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import type { Change } from './tally.ts';
import { after, pageByDomain, type Search } from './values.ts';

export const TASK_LEASE_MS = 30 * SECOND;
const MAX_QUEUED_RECHECKS = 500;
const NO_LEASE = 'lease_id = NULL, leased_by = NULL, lease_expires_at = NULL';
const HELD = 'task_id = $1 AND lease_id = $2';

export type LeasedTask = Pick<JudgementTask, 'task_id' | 'domain' | 'attempt_count'> & { lease_id: string };
export type TaskCause = Pick<JudgementTask, 'kind' | 'signal'>;

/** In the order of the domains, so that two requests never wait for each other. */
export async function queueNewDomains({ tx, now, count }: Change, domains: string[]): Promise<number> {
  const queued = await tx.query(
    `INSERT INTO sampler.judgement_task (domain, kind, created_at, run_at)
     SELECT domain, 'first', $2, $2 FROM unnest($1::text[]) AS given (domain) ORDER BY domain COLLATE "C"
     ON CONFLICT DO NOTHING RETURNING 1`,
    [domains, now],
  );
  count('tasks', queued.length);
  return queued.length;
}

/** A domain has one task, so a signal joins the one that is there. Gives the domains that got a new one. */
export async function queueSignals(
  { tx, now, count }: Change,
  signal: string,
  domains: string[],
  runAt: Date[],
): Promise<string[]> {
  const tasks = await tx.query<{ domain: string; is_new: boolean }>(
    `INSERT INTO sampler.judgement_task AS task (domain, kind, signal, signal_count, created_at, run_at)
     SELECT domain, 'signal', $3, 1, $4, run_at::timestamptz FROM unnest($1::text[], $2::text[]) AS given (domain, run_at)
     ORDER BY domain COLLATE "C"
     ON CONFLICT (domain) DO UPDATE SET kind = 'signal', signal = $3, signal_count = task.signal_count + 1
     RETURNING domain, xmax = 0 AS is_new`,
    [domains, runAt.map((time) => time.toISOString()), signal, now],
  );
  const queued = tasks.filter(({ is_new }) => is_new).map(({ domain }) => domain);
  count('tasks', queued.length);
  return queued;
}

/** A few at a time: the rules are the real queue of rechecks. */
export async function queueDueRechecks({ tx, now, count }: Change): Promise<number> {
  const queued = await tx.query(
    `INSERT INTO sampler.judgement_task (domain, kind, created_at, run_at)
     SELECT domain, CASE base_verdict WHEN 'unknown' THEN 'resample' ELSE 'periodic' END, $1, $1 FROM (
       SELECT domain, base_verdict FROM sampler.domain_rule AS rule
       WHERE next_check_at <= $1 AND NOT EXISTS (SELECT FROM sampler.judgement_task WHERE domain = rule.domain)
       ORDER BY next_check_at
       LIMIT greatest(0, $2 - (SELECT count(*) FROM sampler.judgement_task WHERE priority = 2 AND run_at <= $1))
     ) AS due ORDER BY domain
     ON CONFLICT DO NOTHING RETURNING 1`,
    [now, MAX_QUEUED_RECHECKS],
  );
  count('tasks', queued.length);
  return queued.length;
}

/** The attempt is counted now, so that one which ends the process counts too. */
export async function leaseTask(
  db: Queryable,
  now: Date,
  instanceId: string,
): Promise<(LeasedTask & TaskCause) | undefined> {
  const [task] = await db.query<LeasedTask & TaskCause>(
    `UPDATE sampler.judgement_task
     SET lease_id = gen_random_uuid(), leased_by = $2, lease_expires_at = $3, attempt_count = attempt_count + 1
     WHERE task_id = (
       SELECT task_id FROM sampler.judgement_task
       WHERE run_at <= $1 AND (lease_expires_at IS NULL OR lease_expires_at <= $1)
       ORDER BY priority, run_at LIMIT 1 FOR UPDATE SKIP LOCKED
     )
     RETURNING task_id, domain, kind, signal, attempt_count, lease_id`,
    [now, instanceId, after(now, TASK_LEASE_MS)],
  );
  return task;
}

/** False once the lease is another's. */
export async function renewLease(
  db: Queryable,
  now: Date,
  task: LeasedTask,
  waitsFor: string | null,
): Promise<boolean> {
  const renewed = await db.query(
    `UPDATE sampler.judgement_task SET lease_expires_at = $3, last_error = coalesce($4, last_error) WHERE ${HELD} RETURNING 1`,
    [task.task_id, task.lease_id, after(now, TASK_LEASE_MS), waitsFor],
  );
  return renewed.length > 0;
}

interface Postponement {
  until?: Date;
  reason?: string;
  countsAsAttempt: boolean;
}

export async function postponeTask(
  db: Queryable,
  task: LeasedTask,
  { until, reason, countsAsAttempt }: Postponement,
): Promise<void> {
  await db.query(
    `UPDATE sampler.judgement_task
     SET ${NO_LEASE}, run_at = coalesce($3, run_at), last_error = coalesce($4, last_error), attempt_count = attempt_count - $5
     WHERE ${HELD}`,
    [
      task.task_id,
      task.lease_id,
      until ?? null,
      reason ? toStorableText(reason.slice(0, 500)) : null,
      countsAsAttempt ? 0 : 1,
    ],
  );
}

/** Gives the task's cause as it is now, since a signal may have joined it. Nothing if the lease is another's. */
export async function finishTask(
  { tx, count }: Change,
  task: LeasedTask,
  onlyKind?: TaskCause['kind'],
): Promise<TaskCause | undefined> {
  const [cause] = await tx.query<TaskCause>(
    `DELETE FROM sampler.judgement_task WHERE ${HELD} AND kind = coalesce($3, kind) RETURNING kind, signal`,
    [task.task_id, task.lease_id, onlyKind ?? null],
  );
  if (cause) count('tasks', -1);
  return cause;
}

export async function releaseTasksOf(db: Queryable, instanceId: string): Promise<void> {
  await db.query(
    `UPDATE sampler.judgement_task SET ${NO_LEASE} WHERE lease_expires_at IS NOT NULL AND leased_by = $1`,
    [instanceId],
  );
}

export const countRunningTasks = async (db: Queryable, now: Date): Promise<number> =>
  onlyRow(
    await db.query<{ count: number }>('SELECT count(*) FROM sampler.judgement_task WHERE lease_expires_at > $1', [now]),
  ).count;

const STATE = "CASE WHEN lease_expires_at > $1 THEN 'running' WHEN run_at > $1 THEN 'delayed' ELSE 'queued' END";
// Not by comparing STATE, which no index could answer.
const IN_STATE = {
  running: 'lease_expires_at > $1',
  delayed: 'priority IN (0, 1, 2) AND run_at > $1',
  queued: `${STATE} = 'queued'`,
};

export const listTasks = (
  db: Queryable,
  now: Date,
  search: Search & { state?: JudgementTask['state'] | undefined; domain?: string | undefined },
): Promise<Page<JudgementTask>> =>
  pageByDomain(
    db,
    `SELECT task_id, domain, kind, ${STATE} AS state, signal, signal_count, attempt_count, created_at, run_at, last_error
     FROM sampler.judgement_task WHERE ${search.state ? IN_STATE[search.state] : 'true'}
       AND ($2::text IS NULL OR domain = $2)`,
    [now, search.domain ?? null],
    search,
  );

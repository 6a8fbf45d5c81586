import { SECOND } from '../../core/clock.ts';
import type { Page } from '../../core/contracts/page-token.ts';
import { toStorableText } from '../../core/text.ts';
import { onlyRow, type Database, type Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql, type Sql } from '../../infra/postgres/sql.ts';
import type { DomainRule, JudgementTask } from '../contracts/sampler.ts';
import { pageByDomain, type Search } from './search.ts';
import type { Change } from './tally.ts';
import { after } from './values.ts';

export const TASK_LEASE_MS = 30 * SECOND;
const MAX_QUEUED_RECHECKS = 500;
const FAILURES_TO_SUSPECT = 3;
const NO_LEASE = sql`lease_id = NULL, leased_by = NULL, lease_expires_at = NULL`;
const stillLeased = ({ task_id, lease_id }: LeasedTask) => sql`task_id = ${task_id} AND lease_id = ${lease_id}`;

// PGlite has no statistics, and only a range with two ends makes it expect few rows and use the index.
export const isRunning = (now: Date): Sql => sql`lease_expires_at > ${now} AND lease_expires_at < 'infinity'`;
export const isPutOff = (now: Date): Sql => sql`priority IN (0, 1, 2) AND run_at > ${now}`;

export type LeasedTask = Pick<JudgementTask, 'task_id' | 'domain' | 'attempt_count'> & { lease_id: string };
export type TaskCause = Pick<JudgementTask, 'kind' | 'signal'>;

/** Inserts in the order of the domains, so that two requests cannot deadlock. */
export async function queueNewDomains({ tx, now, count }: Change, domains: string[]): Promise<number> {
  const queued = await tx.query(sql`
    INSERT INTO sampler.judgement_task (domain, kind, created_at, run_at)
    SELECT domain, 'first', ${now}::timestamptz, ${now}::timestamptz
    FROM unnest(${domains}::text[]) AS given (domain) ORDER BY domain COLLATE "C"
    ON CONFLICT DO NOTHING RETURNING 1`);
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
  const tasks = await tx.query<{ domain: string; is_new: boolean }>(sql`
    INSERT INTO sampler.judgement_task AS task (domain, kind, signal, signal_count, created_at, run_at, rule_due_at)
    SELECT domain, 'signal', ${signal}::text, 1, ${now}::timestamptz, run_at::timestamptz,
      (SELECT next_check_at FROM sampler.domain_rule WHERE domain = given.domain)
    FROM unnest(${domains}::text[], ${runAt.map((time) => time.toISOString())}::text[]) AS given (domain, run_at)
    ORDER BY domain COLLATE "C"
    ON CONFLICT (domain) DO UPDATE SET kind = 'signal', signal = excluded.signal, signal_count = task.signal_count + 1
    RETURNING domain, xmax = 0 AS is_new`);
  const queued = tasks.filter(({ is_new }) => is_new).map(({ domain }) => domain);
  count('tasks', queued.length);
  return queued;
}

/** Queues a limited number. The rest stay due in `domain_rule` until there is room. */
export async function queueDueRechecks({ tx, now, count }: Change): Promise<number> {
  const queued = await tx.query(sql`
    INSERT INTO sampler.judgement_task (domain, kind, created_at, run_at, rule_due_at)
    SELECT domain, CASE base_verdict WHEN 'unknown' THEN 'resample' ELSE 'periodic' END,
      ${now}::timestamptz, ${now}::timestamptz, next_check_at
    FROM (
      SELECT domain, base_verdict, next_check_at FROM sampler.domain_rule AS rule
      WHERE next_check_at <= ${now} AND NOT EXISTS (SELECT FROM sampler.judgement_task WHERE domain = rule.domain)
      ORDER BY next_check_at
      LIMIT greatest(0, ${MAX_QUEUED_RECHECKS} - (SELECT count(*) FROM sampler.judgement_task WHERE priority = 2 AND run_at <= ${now}))
    ) AS due ORDER BY domain
    ON CONFLICT DO NOTHING RETURNING 1`);
  count('tasks', queued.length);
  return queued.length;
}

/** A task knows when its domain's rule is due, so that the backlog counts the domain only once. */
export async function noteRuleDue({ tx }: Change, { domain, next_check_at }: DomainRule): Promise<void> {
  await tx.query(sql`UPDATE sampler.judgement_task SET rule_due_at = ${next_check_at} WHERE domain = ${domain}`);
}

/** Whether the task has failed so often that it may be what ends the process. */
export const isSuspect = ({ attempt_count }: LeasedTask): boolean => attempt_count > FAILURES_TO_SUSPECT;

/** The attempt is counted now, so that one which ends the process counts too. */
export async function leaseTask(
  db: Queryable,
  now: Date,
  instanceId: string,
  { skipsSuspects = false } = {},
): Promise<(LeasedTask & TaskCause) | undefined> {
  const isFree = allOf(
    sql`run_at <= ${now} AND (lease_expires_at IS NULL OR lease_expires_at <= ${now})`,
    skipsSuspects && sql`attempt_count < ${FAILURES_TO_SUSPECT}`,
  );
  const [task] = await db.query<LeasedTask & TaskCause>(sql`
    UPDATE sampler.judgement_task
    SET lease_id = gen_random_uuid(), leased_by = ${instanceId}, lease_expires_at = ${after(now, TASK_LEASE_MS)},
      attempt_count = attempt_count + 1
    WHERE task_id = (
      SELECT task_id FROM sampler.judgement_task
      WHERE ${isFree}
      ORDER BY priority, run_at LIMIT 1 FOR UPDATE SKIP LOCKED
    )
    RETURNING task_id, domain, kind, signal, attempt_count, lease_id`);
  return task;
}

/** False if another instance has taken the task over. */
export async function renewLease(
  db: Queryable,
  now: Date,
  task: LeasedTask,
  waitsFor: string | null,
): Promise<boolean> {
  const renewed = await db.query(sql`
    UPDATE sampler.judgement_task
    SET lease_expires_at = ${after(now, TASK_LEASE_MS)}, last_error = coalesce(${waitsFor}, last_error)
    WHERE ${stillLeased(task)} RETURNING 1`);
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
  const error = reason ? toStorableText(reason.slice(0, 500)) : null;
  await db.query(sql`
    UPDATE sampler.judgement_task
    SET ${NO_LEASE}, run_at = coalesce(${until ?? null}, run_at), last_error = coalesce(${error}, last_error),
      attempt_count = attempt_count - ${countsAsAttempt ? 0 : 1}
    WHERE ${stillLeased(task)}`);
}

/** Gives the task's cause as it is now, since a signal may have joined it. Undefined if the lease was lost. */
export async function finishTask(
  { tx, count }: Change,
  task: LeasedTask,
  onlyKind?: TaskCause['kind'],
): Promise<TaskCause | undefined> {
  const [cause] = await tx.query<TaskCause>(sql`
    DELETE FROM sampler.judgement_task WHERE ${allOf(stillLeased(task), onlyKind && sql`kind = ${onlyKind}`)}
    RETURNING kind, signal`);
  if (cause) count('tasks', -1);
  return cause;
}

export async function releaseTasksOf(db: Queryable, instanceId: string): Promise<void> {
  await db.query(sql`
    UPDATE sampler.judgement_task SET ${NO_LEASE} WHERE lease_expires_at IS NOT NULL AND leased_by = ${instanceId}`);
}

export const countRunningTasks = async (db: Queryable, now: Date): Promise<number> =>
  onlyRow(await db.query<{ count: number }>(sql`SELECT count(*) FROM sampler.judgement_task WHERE ${isRunning(now)}`))
    .count;

export function listTasks(
  db: Database,
  now: Date,
  search: Search & { state?: JudgementTask['state'] | undefined; domain?: string | undefined },
): Promise<Page<JudgementTask>> {
  const state = sql`CASE WHEN lease_expires_at > ${now} THEN 'running' WHEN run_at > ${now} THEN 'delayed' ELSE 'queued' END`;
  // No index serves a comparison with `state`, so two of these are spelled out.
  const inState = {
    running: sql`domain = ANY(ARRAY(SELECT domain FROM sampler.judgement_task WHERE ${isRunning(now)}))`,
    delayed: isPutOff(now),
    queued: sql`${state} = 'queued'`,
  };
  return pageByDomain(
    db,
    {
      columns: sql`task_id, domain, kind, ${state} AS state, signal, signal_count, attempt_count, created_at, run_at, last_error`,
      table: sql`sampler.judgement_task`,
    },
    search,
    search.state && inState[search.state],
    search.domain && sql`domain = ${search.domain}`,
  );
}

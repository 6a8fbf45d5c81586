import { requirePackage } from '../catalog/packages/read-packages.ts';
import { sumOf } from '../core/collections.ts';
import type { SchedulerMonitoring, UnservedKind } from '../core/contracts/tasks.ts';
import type { Worker } from '../core/contracts/workers.ts';
import { PLATFORMS, PRIORITIES, SOURCE_TYPES } from '../core/vocabulary.ts';
import type { Queryable } from '../infra/postgres/database.ts';
import { allOf, sql, type Sql } from '../infra/postgres/sql.ts';
import { IS_SCHEDULED } from './due-tasks.ts';
import type { SchedulerContext } from './schedule-lock.ts';

const MAX_WORKERS = 1000;

export async function readSchedulerMonitoring({ db, clock }: SchedulerContext): Promise<SchedulerMonitoring> {
  const [due, unserved, kinds, workers] = await Promise.all([
    countDue(db, clock.now()),
    findUnserved(db, clock.now()),
    countRunning(db),
    describeWorkers(db, clock.now()),
  ]);
  const queues = kinds.map((kind) => {
    const { due_task_count = 0, oldest_due_at = null } =
      due.find((row) => row.platform === kind.platform && row.source_type === kind.source_type) ?? {};
    return { ...kind, due_task_count, oldest_due_at };
  });
  return {
    due_task_count: sumOf(queues, (queue) => queue.due_task_count),
    running_task_count: sumOf(queues, (queue) => queue.running_task_count),
    oldest_due_at: queues.flatMap((queue) => queue.oldest_due_at ?? []).sort()[0] ?? null,
    queues,
    unserved,
    workers: workers.map(({ worker_id, last_seen_at, serves, running_task_count }) => ({
      worker_id,
      last_seen_at,
      platforms: [...new Set(serves.map((kind) => kind.platform))],
      source_types: [...new Set(serves.map((kind) => kind.source_type))].sort(),
      running_task_count,
    })),
  };
}

export async function listUnservedKinds({ db, clock }: SchedulerContext, packageId: string): Promise<UnservedKind[]> {
  await requirePackage(db, packageId);
  return findUnserved(db, clock.now(), packageId);
}

type Queue = SchedulerMonitoring['queues'][number];
type Due = 'due_task_count' | 'oldest_due_at';

/** A row for every kind. Sample tasks are no work for a worker, and are left out. */
function countRunning(db: Queryable): Promise<Omit<Queue, Due>[]> {
  return db.query(sql`
    WITH running AS (
      SELECT platform, source_type, count(*) AS task_count
      FROM task
      WHERE closed_at IS NULL AND status = 'running'
        AND package_id NOT IN (SELECT package_id FROM strategy_package WHERE is_sample)
      GROUP BY platform, source_type
    ),
    served AS (
      SELECT platform, source_type, max(last_seen_at) AS last_seen_at FROM worker_lane GROUP BY platform, source_type
    )
    SELECT platform, source_type, coalesce(running.task_count, 0) AS running_task_count, served.last_seen_at AS worker_last_seen_at
    FROM unnest(${PLATFORMS}::text[]) WITH ORDINALITY AS platforms (platform, platform_rank)
    CROSS JOIN unnest(${SOURCE_TYPES}::text[]) WITH ORDINALITY AS types (source_type, type_rank)
    LEFT JOIN running USING (platform, source_type)
    LEFT JOIN served USING (platform, source_type)
    ORDER BY platform_rank, type_rank`);
}

/** Without samples. Naming every lane lets the queue's two indexes skip what is not due yet. */
function countDue(db: Queryable, now: Date): Promise<Pick<Queue, 'platform' | 'source_type' | Due>[]> {
  const due = (queue: Sql) => sql`
    SELECT platform, source_type, count(*) AS size, min(leasable_at) AS oldest FROM schedule_policy
    WHERE ${IS_SCHEDULED} AND ${queue} AND is_sample = false AND leasable_at <= ${now}
      AND platform = ANY (${PLATFORMS}::text[]) AND source_type = ANY (${SOURCE_TYPES}::text[])
      AND priority = ANY (${PRIORITIES}::text[])
    GROUP BY platform, source_type`;
  return db.query(sql`
    SELECT platform, source_type, sum(size)::bigint AS due_task_count, min(oldest) AS oldest_due_at
    FROM (${due(sql`open_task_id IS NULL`)} UNION ALL ${due(sql`open_task_id IS NOT NULL`)}) queues
    GROUP BY platform, source_type`);
}

/** The kinds of source that are scheduled, and that no worker serves. Samples need none. */
function findUnserved(db: Queryable, now: Date, packageId?: string): Promise<UnservedKind[]> {
  return db.query(sql`
    SELECT platform, source_type, sum(size) AS source_count FROM schedule_count
    WHERE NOT is_sample AND NOT has_failed AND ${allOf(packageId && sql`package_id = ${packageId}`)}
    GROUP BY platform, source_type
    HAVING sum(size) > 0 AND (platform, source_type) NOT IN (SELECT platform, source_type FROM served_kinds(${now}))
    ORDER BY platform DESC, source_type DESC`);
}

type WorkerPresence = Omit<Worker, 'succeeded_run_count' | 'failed_run_count' | 'failures'>;

/** A worker serves what it asked for in the day before it was last seen. It is online as in `served_kinds`. */
export function describeWorkers(db: Queryable, now: Date): Promise<WorkerPresence[]> {
  return db.query(sql`
    WITH lane AS (
      SELECT *, max(last_seen_at) OVER (PARTITION BY worker_id) AS latest FROM worker_lane
    ),
    held AS (
      SELECT worker_id, count(*) AS task_count, min(leased_at) AS oldest, bool_or(lease_expires_at > ${now}) AS is_busy
      FROM run_lease WHERE outcome IS NULL GROUP BY worker_id
    )
    SELECT worker_id, latest AS last_seen_at,
      held.is_busy IS TRUE OR latest > ${now}::timestamptz - interval '15 minutes' AS is_online,
      json_agg(json_build_object('platform', platform, 'source_type', source_type) ORDER BY platform, source_type)
        AS serves,
      coalesce(held.task_count, 0) AS running_task_count, held.oldest AS oldest_leased_at
    FROM lane LEFT JOIN held USING (worker_id)
    WHERE last_seen_at > latest - interval '24 hours'
    GROUP BY worker_id, latest, held.task_count, held.oldest, held.is_busy
    ORDER BY latest DESC, worker_id
    LIMIT ${MAX_WORKERS}`);
}

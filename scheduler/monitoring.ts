import { requirePackage } from '../catalog/packages/read-packages.ts';
import { sumOf } from '../core/collections.ts';
import type { SchedulerMonitoring, UnservedKind } from '../core/contracts/tasks.ts';
import { PLATFORMS, SOURCE_TYPES } from '../core/vocabulary.ts';
import type { Queryable } from '../infra/postgres/database.ts';
import { allOf, sql } from '../infra/postgres/sql.ts';
import { IS_SCHEDULED } from './due-tasks.ts';
import type { SchedulerContext } from './schedule-lock.ts';

const MAX_WORKERS = 1000;

export async function readSchedulerMonitoring({ db, clock }: SchedulerContext): Promise<SchedulerMonitoring> {
  const [queues, unserved, workers] = await Promise.all([
    countTasks(db, clock.now()),
    countUnserved(db, clock.now()),
    listWorkers(db),
  ]);
  return {
    due_task_count: sumOf(queues, (queue) => queue.due_task_count),
    running_task_count: sumOf(queues, (queue) => queue.running_task_count),
    oldest_due_at: queues.flatMap((queue) => queue.oldest_due_at ?? []).sort()[0] ?? null,
    queues,
    unserved,
    workers,
  };
}

export async function listUnservedKinds({ db, clock }: SchedulerContext, packageId: string): Promise<UnservedKind[]> {
  await requirePackage(db, packageId);
  return countUnserved(db, clock.now(), packageId);
}

/** Sample tasks are no work for a worker, and are left out. */
function countTasks(db: Queryable, now: Date): Promise<SchedulerMonitoring['queues']> {
  return db.query(sql`
    WITH due AS (
      SELECT platform, source_type, count(*) AS task_count, min(leasable_at) AS oldest
      FROM schedule_policy
      WHERE ${IS_SCHEDULED} AND leasable_at <= ${now} AND NOT is_sample
      GROUP BY platform, source_type
    ),
    running AS (
      SELECT platform, source_type, count(*) AS task_count
      FROM task
      WHERE closed_at IS NULL AND status = 'running'
        AND package_id NOT IN (SELECT package_id FROM strategy_package WHERE is_sample)
      GROUP BY platform, source_type
    ),
    served AS (
      SELECT platform, source_type, max(last_seen_at) AS last_seen_at FROM worker_lane GROUP BY platform, source_type
    )
    SELECT platform, source_type, coalesce(due.task_count, 0) AS due_task_count, due.oldest AS oldest_due_at,
      coalesce(running.task_count, 0) AS running_task_count, served.last_seen_at AS worker_last_seen_at
    FROM unnest(${PLATFORMS}::text[]) WITH ORDINALITY AS platforms (platform, platform_rank)
    CROSS JOIN unnest(${SOURCE_TYPES}::text[]) WITH ORDINALITY AS types (source_type, type_rank)
    LEFT JOIN due USING (platform, source_type)
    LEFT JOIN running USING (platform, source_type)
    LEFT JOIN served USING (platform, source_type)
    ORDER BY platform_rank, type_rank`);
}

/** The scheduled sources that no worker serves, by kind. */
function countUnserved(db: Queryable, now: Date, packageId?: string): Promise<UnservedKind[]> {
  return db.query(sql`
    SELECT platform, source_type, count(*) AS source_count
    FROM schedule_policy
    WHERE ${IS_SCHEDULED} AND NOT is_sample AND ${allOf(packageId && sql`package_id = ${packageId}`)}
    GROUP BY platform, source_type
    HAVING NOT EXISTS (
      SELECT FROM served_kinds(${now}) served
      WHERE served.platform = schedule_policy.platform AND served.source_type = schedule_policy.source_type
    )
    ORDER BY platform DESC, source_type DESC`);
}

/** A worker serves what it asked for in the day before it was last seen. */
function listWorkers(db: Queryable): Promise<SchedulerMonitoring['workers']> {
  return db.query(sql`
    WITH lane AS (
      SELECT *, max(last_seen_at) OVER (PARTITION BY worker_id) AS latest FROM worker_lane
    ),
    held AS (
      SELECT worker_id, count(*) AS task_count FROM run_lease WHERE outcome IS NULL GROUP BY worker_id
    )
    SELECT worker_id, latest AS last_seen_at,
      array_agg(DISTINCT platform ORDER BY platform) AS platforms,
      array_agg(DISTINCT source_type ORDER BY source_type) AS source_types,
      coalesce(held.task_count, 0) AS running_task_count
    FROM lane LEFT JOIN held USING (worker_id)
    WHERE last_seen_at > latest - interval '24 hours'
    GROUP BY worker_id, latest, held.task_count
    ORDER BY latest DESC, worker_id
    LIMIT ${MAX_WORKERS}`);
}

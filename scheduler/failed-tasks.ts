// The warehouse knows only runs that were reported. A lease that ran out is on record here alone.
import { z } from 'zod';
import { requirePackage } from '../catalog/packages/read-packages.ts';
import { spanOf } from '../core/calendar.ts';
import { idText } from '../core/contracts/common.ts';
import { readPageToken, toPage, type Page } from '../core/contracts/page-token.ts';
import type { FailedTask, FailedTasksQuery } from '../core/contracts/tasks.ts';
import { may, type Actor } from '../core/roles.ts';
import type { Queryable } from '../infra/postgres/database.ts';
import { allOf, sql } from '../infra/postgres/sql.ts';

const sortKey = z.tuple([z.int().min(0).max(Date.UTC(9999, 0)), idText]);

/** The tasks that used up their retries, the latest failure first. Workers are named to those who see Monitoring. */
export async function listFailedTasks(
  db: Queryable,
  actor: Actor,
  packageId: string,
  { page_size, page_token, from, to, source_id }: FailedTasksQuery,
): Promise<Page<FailedTask>> {
  await requirePackage(db, packageId);
  const after = readPageToken(page_token, sortKey);
  const [start, end] = spanOf({ from, to });
  const rows = await db.query<FailedTask>(sql`
    SELECT task.task_id, task.package_id, task.source_type, task.source_id, task.platform, task.error_code,
      task.closed_at AS failed_at, task.attempt AS attempt_count,
      named.label AS source_label, named.deleted_at IS NOT NULL AS is_source_deleted,
      lease.run_id, lease.revision > 0 AS is_reported,
      CASE WHEN ${may(actor.role, 'monitor')}::boolean THEN lease.worker_id END AS worker_id
    FROM task
    JOIN run_lease lease USING (task_id, attempt)
    CROSS JOIN LATERAL (SELECT label, deleted_at FROM source WHERE source_id = task.source_id LIMIT 1) named
    WHERE ${allOf(
      sql`task.package_id = ${packageId} AND task.status = 'failed'`,
      after && sql`(task.closed_at, task.task_id) < (${new Date(after[0])}, ${after[1]}::text)`,
      start && sql`task.closed_at >= ${start}`,
      end && sql`task.closed_at < ${end}`,
      source_id && sql`task.source_id = ${source_id}`,
    )}
    ORDER BY task.closed_at DESC, task.task_id DESC
    LIMIT ${page_size + 1}`);
  return toPage(rows, page_size, (task) => [Date.parse(task.failed_at), task.task_id]);
}

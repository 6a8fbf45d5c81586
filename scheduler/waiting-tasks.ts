import { z } from 'zod';
import { idText } from '../core/contracts/common.ts';
import { readPageToken, toPage } from '../core/contracts/page-token.ts';
import type { WaitingTask, WaitingTasks, WaitingTasksQuery } from '../core/contracts/runs.ts';
import { onlyRow } from '../infra/postgres/database.ts';
import { allOf, sql } from '../infra/postgres/sql.ts';
import { IS_SCHEDULED } from './due-tasks.ts';
import { expireOverdueLeases, type LeaseContext } from './lease-expiry.ts';
import { isWaiting, joinWait } from './waiting.ts';

const sortKey = z.tuple([z.int().min(0).max(Date.UTC(9999, 0)), idText]);

/** The one that has waited longest comes first. */
export async function listWaitingTasks(context: LeaseContext, query: WaitingTasksQuery): Promise<WaitingTasks> {
  const { db, clock } = context;
  const { page_size, package_id, source_type, source_id, platform, is_sample, is_due, include_upcoming } = query;
  const after = readPageToken(query.page_token, sortKey);
  await expireOverdueLeases(context);
  const now = clock.now();
  const matches = allOf(
    include_upcoming ? sql`${IS_SCHEDULED} AND leasable_at IS NOT NULL` : isWaiting(now),
    is_due !== undefined && sql`(${IS_SCHEDULED} AND leasable_at <= ${now}) = ${is_due}::boolean`,
    package_id && sql`package_id = ${package_id}`,
    source_type && sql`source_type = ${source_type}`,
    source_id && sql`source_id = ${source_id}`,
    platform && sql`platform = ${platform}`,
    is_sample !== undefined && sql`is_sample = ${is_sample}::boolean`,
  );
  // Each LIMIT 1 keeps a look-up by key, whatever the planner believes of the table's size.
  const rows = await db.query<WaitingTask>(sql`
    SELECT policy.package_id, package.name AS package_name, policy.is_sample, policy.source_type, policy.source_id,
      named.label AS source_label, policy.platform, policy.open_task_id AS task_id, policy.priority,
      coalesce(open_task.attempt, 0) + 1 AS attempt, policy.leasable_at AS due_at, open_task.error_code,
      wait.wait_reason, wait.wait_until
    FROM (
      SELECT * FROM schedule_policy policy
      WHERE ${allOf(matches, after && sql`(leasable_at, source_id) > (${new Date(after[0])}, ${after[1]}::text)`)}
      ORDER BY leasable_at, source_id
      LIMIT ${page_size + 1}
    ) policy
    JOIN strategy_package package ON package.package_id = policy.package_id
    CROSS JOIN LATERAL (SELECT label FROM source WHERE source_id = policy.source_id LIMIT 1) named
    LEFT JOIN LATERAL (SELECT attempt, error_code FROM task WHERE task_id = policy.open_task_id LIMIT 1) open_task ON true
    ${await joinWait(db, now)}
    ORDER BY policy.leasable_at, policy.source_id`);
  const total = await db.query<{ total_count: number }>(
    sql`SELECT count(*) AS total_count FROM schedule_policy policy WHERE ${matches}`,
  );
  return { ...toPage(rows, page_size, (task) => [Date.parse(task.due_at), task.source_id]), ...onlyRow(total) };
}

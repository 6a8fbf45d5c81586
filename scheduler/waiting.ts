// Why a task waits. The budget's part comes from `findAllowances`, so it agrees with what a lease call hands out.
import { addDays, businessDayOf, startOfDay } from '../core/calendar.ts';
import type { Wait } from '../core/contracts/waiting.ts';
import { PLATFORMS } from '../core/vocabulary.ts';
import type { Queryable } from '../infra/postgres/database.ts';
import { sql, type Sql } from '../infra/postgres/sql.ts';
import { findAllowances } from './platforms.ts';

/** Whether the row `policy` of schedule_policy has a task that waits: one that is due, or is between attempts. */
export const isWaiting = (now: Date): Sql => sql`(
  policy.leasable_at IS NOT NULL AND (
    policy.open_task_id IS NOT NULL
    OR (policy.enabled AND policy.status IN ('pending', 'active') AND policy.leasable_at <= ${now})
  )
)`;

/**
 * A join to put after `schedule_policy policy`. It adds `wait.wait_reason` and `wait.wait_until`, which are null
 * where no task waits.
 */
export async function joinWait(db: Queryable, now: Date): Promise<Sql> {
  const allowances = await findAllowances(db, [...PLATFORMS], 1, now);
  const spent = allowances.filter((lane) => lane.new_tasks === 0).map((lane) => `${lane.platform} ${lane.priority}`);
  const tomorrow = startOfDay(addDays(businessDayOf(now), 1));
  return sql`
    LEFT JOIN LATERAL (
      SELECT wait_reason,
        CASE wait_reason
          WHEN 'cooldown' THEN cooldown_until
          WHEN 'retry_delay' THEN policy.leasable_at
          WHEN 'budget' THEN ${tomorrow}::timestamptz
        END AS wait_until
      FROM (
        SELECT control.cooldown_until,
          CASE
            WHEN NOT policy.enabled OR policy.status = 'paused' THEN 'paused'
            WHEN NOT policy.is_sample AND control.cooldown_until > greatest(policy.leasable_at, ${now}) THEN 'cooldown'
            WHEN policy.leasable_at > ${now} THEN 'retry_delay'
            WHEN policy.is_sample THEN 'queue'
            WHEN policy.open_task_id IS NULL AND policy.platform || ' ' || policy.priority = ANY (${spent}::text[])
              THEN 'budget'
            WHEN (policy.platform, policy.source_type) NOT IN (SELECT platform, source_type FROM served_kinds(${now}))
              THEN 'no_worker'
            ELSE 'queue'
          END AS wait_reason
        FROM platform_control control
        WHERE control.platform = policy.platform AND ${isWaiting(now)}
      ) why
    ) wait ON true`;
}

/** By source id. */
export async function explainWaits(db: Queryable, sourceIds: string[], now: Date): Promise<Map<string, Wait>> {
  if (sourceIds.length === 0) return new Map();
  const rows = await db.query<Wait & { source_id: string }>(sql`
    SELECT policy.source_id, wait.wait_reason, wait.wait_until
    FROM schedule_policy policy ${await joinWait(db, now)}
    WHERE policy.source_id = ANY (${sourceIds}::text[])`);
  return new Map(rows.map(({ source_id, ...wait }) => [source_id, wait]));
}

import { sql, type Sql } from '../../infra/postgres/sql.ts';

/** The one state that the row `policy` of schedule_policy is in. An open task with no time to be leased is running. */
export const sourceState = (now: Date): Sql => sql`
  CASE
    WHEN policy.status IN ('deleted', 'draft', 'completed', 'paused') THEN policy.status
    WHEN NOT policy.enabled THEN 'paused'
    WHEN policy.open_task_id IS NOT NULL AND policy.leasable_at IS NULL THEN 'running'
    WHEN policy.status = 'error' OR policy.consecutive_failed_tasks > 0 THEN 'error'
    WHEN policy.open_task_id IS NOT NULL OR policy.leasable_at <= ${now} THEN 'waiting'
    ELSE 'active'
  END`;

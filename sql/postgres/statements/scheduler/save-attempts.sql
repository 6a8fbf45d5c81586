-- Saves leases, tasks and policies, and adds frequency events. Each comes as JSON.
WITH tasks AS (
  UPDATE task SET
    status = saved.status, schedule_period_after = saved.schedule_period_after, error_code = saved.error_code,
    closed_at = saved.closed_at, rate_limited_attempts = saved.rate_limited_attempts,
    released_attempts = saved.released_attempts
  FROM json_to_recordset($tasks::text::json) AS saved (
    task_id text, status text, schedule_period_after int, error_code text, closed_at timestamptz,
    rate_limited_attempts int, released_attempts int
  )
  WHERE task.task_id = saved.task_id
  RETURNING task.task_id, task.attempt, task.closed_at
),
saved_leases AS (
  SELECT * FROM json_to_recordset($leases::text::json)
    AS saved (run_id text, lease_expires_at timestamptz, outcome text, revision bigint)
),
leases AS (
  UPDATE run_lease lease
  SET lease_expires_at = saved.lease_expires_at, outcome = saved.outcome, revision = saved.revision
  FROM saved_leases saved
  WHERE lease.run_id = saved.run_id
),
-- An earlier attempt's late success leaves the attempt under way with nothing to do. Only a retried task has one.
overtaken AS (
  UPDATE run_lease lease SET outcome = 'cancelled'
  FROM tasks
  WHERE tasks.closed_at IS NOT NULL AND tasks.attempt > 1
    AND lease.task_id = tasks.task_id AND lease.attempt = tasks.attempt
    AND lease.outcome IS NULL AND lease.run_id NOT IN (SELECT run_id FROM saved_leases)
),
policies AS (
  UPDATE schedule_policy policy SET
    status = saved.status, schedule_period = saved.schedule_period,
    previous_schedule_period = saved.previous_schedule_period,
    consecutive_low_yield_runs = saved.consecutive_low_yield_runs, next_run_at = saved.next_run_at,
    leasable_at = saved.leasable_at, open_task_id = saved.open_task_id, completed_at = saved.completed_at,
    paused_reason = saved.paused_reason, consecutive_unreachable_tasks = saved.consecutive_unreachable_tasks,
    listing_weight = saved.listing_weight, empty_listing_weight = saved.empty_listing_weight,
    consecutive_failed_tasks = saved.consecutive_failed_tasks
  FROM json_to_recordset($policies::text::json) AS saved (
    source_id text, status text, schedule_period int, previous_schedule_period int, consecutive_low_yield_runs int,
    next_run_at timestamptz, leasable_at timestamptz, open_task_id text, completed_at timestamptz, paused_reason text,
    consecutive_unreachable_tasks int, listing_weight float8, empty_listing_weight float8, consecutive_failed_tasks int
  )
  WHERE policy.source_id = saved.source_id
)
INSERT INTO frequency_event (
  frequency_event_id, package_id, source_type, source_id, run_id, old_schedule_period, new_schedule_period,
  reason_code, business_pass_count, rule_version, triggered_by, next_run_at, created_at
)
SELECT frequency_event_id, package_id, source_type, source_id, run_id, old_schedule_period, new_schedule_period,
  reason_code, business_pass_count, rule_version, triggered_by, next_run_at, created_at
FROM json_populate_recordset(NULL::frequency_event, $events::text::json)

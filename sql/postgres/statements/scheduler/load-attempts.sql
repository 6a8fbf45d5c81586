-- $1 run ids. Each LIMIT keeps a look-up by key, whatever the planner believes of the table's size.
SELECT row_to_json(lease) AS lease, row_to_json(task) AS task, row_to_json(policy) AS policy, run.version_id
FROM unnest($1::text[]) AS wanted (id)
CROSS JOIN LATERAL (SELECT * FROM run_lease WHERE run_id = wanted.id LIMIT 1) run
CROSS JOIN LATERAL (
  SELECT run.run_id, run.attempt, run.lease_seconds, run.leased_at, run.lease_expires_at, run.outcome, run.revision
) lease
CROSS JOIN LATERAL (
  SELECT task_id, source_id, status, attempt, scheduled_at, schedule_period_after, error_code, closed_at,
    rate_limited_attempts, released_attempts
  FROM task WHERE task_id = run.task_id LIMIT 1
) task
CROSS JOIN LATERAL (
  SELECT package_id, source_type, source_id, status, schedule_period, previous_schedule_period,
    consecutive_low_yield_runs, next_run_at, leasable_at, open_task_id, completed_at, platform, is_period_locked,
    paused_reason, consecutive_unreachable_tasks, is_sample
  FROM schedule_policy WHERE source_id = task.source_id LIMIT 1
) policy

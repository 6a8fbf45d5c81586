-- $1 the runs as JSON, $2 worker, $3 now, $4 lease seconds, $5 the end of the lease, $6 the business day.
WITH run AS (
  SELECT * FROM json_to_recordset($1::text::json)
    AS run (run_id text, task_id text, attempt int, source_id text, version_id text, scheduled_at timestamptz)
),
taken AS (
  UPDATE schedule_policy policy SET status = 'active', leasable_at = NULL, open_task_id = run.task_id
  FROM run
  WHERE policy.source_id = run.source_id
  RETURNING policy.schedule_policy_id, policy.package_id, policy.source_type, policy.source_id, policy.platform,
    policy.schedule_period, policy.is_sample, run.task_id, run.attempt, run.scheduled_at
),
spent AS (
  INSERT INTO platform_usage (platform, business_day, task_count)
  SELECT platform, $6, count(*) FROM taken WHERE attempt = 1 AND NOT is_sample GROUP BY platform
  ON CONFLICT (platform, business_day) DO UPDATE SET task_count = platform_usage.task_count + excluded.task_count
),
retried AS (
  UPDATE task SET status = 'running', attempt = run.attempt FROM run WHERE run.attempt > 1 AND task.task_id = run.task_id
),
created AS (
  INSERT INTO task (
    task_id, schedule_policy_id, package_id, source_type, source_id, platform, status, scheduled_at, attempt,
    schedule_period_before
  )
  SELECT task_id, schedule_policy_id, package_id, source_type, source_id, platform, 'running', scheduled_at, attempt,
    schedule_period
  FROM taken
  WHERE attempt = 1
)
INSERT INTO run_lease (run_id, task_id, attempt, version_id, worker_id, leased_at, lease_seconds, lease_expires_at)
SELECT run_id, task_id, attempt, version_id, $2, $3, $4, $5 FROM run

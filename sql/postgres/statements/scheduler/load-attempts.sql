-- $1 run ids.
SELECT
  json_build_object(
    'run_id', lease.run_id, 'attempt', lease.attempt, 'lease_seconds', lease.lease_seconds,
    'leased_at', lease.leased_at,
    'lease_expires_at', lease.lease_expires_at, 'outcome', lease.outcome, 'revision', lease.revision
  ) AS lease,
  json_build_object(
    'task_id', task.task_id, 'status', task.status, 'attempt', task.attempt, 'scheduled_at', task.scheduled_at,
    'schedule_period_after', task.schedule_period_after, 'error_code', task.error_code, 'closed_at', task.closed_at,
    'rate_limited_attempts', task.rate_limited_attempts, 'released_attempts', task.released_attempts
  ) AS task,
  json_build_object(
    'package_id', policy.package_id, 'source_type', policy.source_type, 'source_id', policy.source_id,
    'status', policy.status, 'schedule_period', policy.schedule_period,
    'previous_schedule_period', policy.previous_schedule_period,
    'consecutive_low_yield_runs', policy.consecutive_low_yield_runs, 'next_run_at', policy.next_run_at,
    'leasable_at', policy.leasable_at, 'open_task_id', policy.open_task_id, 'completed_at', policy.completed_at,
    'platform', policy.platform, 'is_period_locked', policy.is_period_locked, 'paused_reason', policy.paused_reason,
    'consecutive_unreachable_tasks', policy.consecutive_unreachable_tasks, 'is_sample', policy.is_sample
  ) AS policy,
  version.rules,
  version.rule_version
FROM run_lease lease
JOIN task ON task.task_id = lease.task_id
JOIN schedule_policy policy ON policy.source_id = task.source_id
JOIN package_version version ON version.version_id = lease.version_id
WHERE lease.run_id = ANY ($1::text[])

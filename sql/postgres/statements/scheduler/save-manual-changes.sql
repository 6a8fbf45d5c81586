-- Saves an operator's changes, which come as JSON. A change of a published period comes with an event's id.
WITH change AS (
  SELECT * FROM json_to_recordset($changes::text::json) AS change (
    source_id text, task_id text, status text, priority text, schedule_period int, is_period_locked boolean,
    next_run_at timestamptz, frequency_event_id text
  )
),
saved AS (
  UPDATE schedule_policy policy SET
    status = change.status, priority = change.priority, schedule_period = change.schedule_period,
    is_period_locked = change.is_period_locked, next_run_at = change.next_run_at,
    previous_schedule_period = CASE
      WHEN frequency_event_id IS NULL THEN previous_schedule_period ELSE policy.schedule_period
    END,
    -- An open task keeps the time of its retry.
    leasable_at = CASE WHEN open_task_id IS NULL THEN change.next_run_at ELSE leasable_at END,
    held_at = CASE
      WHEN enabled AND policy.status <> 'paused' AND change.status = 'paused' THEN $now::timestamptz ELSE held_at
    END,
    paused_reason = CASE WHEN change.status = 'paused' THEN paused_reason END,
    consecutive_unreachable_tasks = CASE
      WHEN policy.status = 'paused' AND change.status <> 'paused' THEN 0 ELSE consecutive_unreachable_tasks
    END
  FROM change
  WHERE policy.source_id = change.source_id
  RETURNING change.*, policy.package_id, policy.source_type, policy.previous_schedule_period, policy.rule_version
),
-- Deciding for the latest task keeps its report, however late, from moving the period again.
decided AS (
  UPDATE task SET schedule_period_after = change.schedule_period
  FROM change
  WHERE task.task_id = change.task_id AND change.frequency_event_id IS NOT NULL
    AND (task.closed_at IS NULL OR task.schedule_period_after IS NULL)
)
INSERT INTO frequency_event (
  frequency_event_id, package_id, source_type, source_id, old_schedule_period, new_schedule_period, reason_code,
  rule_version, triggered_by, next_run_at, created_at
)
SELECT frequency_event_id, package_id, source_type, source_id, previous_schedule_period, schedule_period, 'MANUAL',
  rule_version, $actor::text, next_run_at, $now::timestamptz
FROM saved
WHERE frequency_event_id IS NOT NULL

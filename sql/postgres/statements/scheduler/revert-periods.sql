-- Saves the reversions, which come as JSON, each with its frequency event.
WITH reversion AS (
  SELECT * FROM json_to_recordset($reversions::text::json) AS reversion (
    frequency_event_id text, package_id text, source_type text, source_id text, rule_version text,
    old_schedule_period int, new_schedule_period int, next_run_at timestamptz,
    consecutive_low_yield_runs int, undone_event_ids text[], reason_code text, last_scheduled_at timestamptz
  )
),
policies AS (
  UPDATE schedule_policy policy SET
    previous_schedule_period = reversion.old_schedule_period, schedule_period = reversion.new_schedule_period,
    consecutive_low_yield_runs = reversion.consecutive_low_yield_runs, next_run_at = reversion.next_run_at,
    leasable_at = CASE
      WHEN open_task_id IS NULL AND leasable_at IS NOT NULL THEN reversion.next_run_at ELSE leasable_at
    END
  FROM reversion
  WHERE policy.source_id = reversion.source_id
),
-- Like any change by hand, this one wins over a run that is already under way.
decided AS (
  UPDATE task SET schedule_period_after = reversion.new_schedule_period
  FROM reversion
  WHERE task.source_id = reversion.source_id AND task.scheduled_at = reversion.last_scheduled_at
    AND task.schedule_period_after IS NULL
),
undone AS (
  UPDATE frequency_event SET is_reverted = true
  WHERE frequency_event_id IN (SELECT unnest(undone_event_ids) FROM reversion)
)
INSERT INTO frequency_event (
  frequency_event_id, package_id, source_type, source_id, old_schedule_period, new_schedule_period, reason_code,
  rule_version, triggered_by, next_run_at, created_at
)
SELECT frequency_event_id, package_id, source_type, source_id, old_schedule_period, new_schedule_period, reason_code,
  rule_version, $actor::text, next_run_at, $now::timestamptz
FROM reversion

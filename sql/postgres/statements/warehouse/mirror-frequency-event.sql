SELECT
  frequency_event_id, package_id, source_type, source_id, run_id, old_schedule_period, new_schedule_period, reason_code,
  business_pass_count, rule_version, triggered_by, next_run_at, created_at
FROM frequency_event
WHERE frequency_event_id = ANY($1::text[])

-- $1 package, $2 the drafts as JSON.
INSERT INTO schedule_policy (
  schedule_policy_id, package_id, source_type, source_id, platform, priority, status, schedule_period, idempotency_key,
  starts_paused, is_period_locked, is_sample
)
SELECT schedule_policy_id, $1, source_type, source_id, platform, priority, 'draft', schedule_period, idempotency_key,
  starts_paused IS TRUE, is_period_locked IS TRUE,
  EXISTS (SELECT FROM strategy_package WHERE package_id = $1 AND is_sample)
FROM json_to_recordset($2::text::json) AS draft (
  schedule_policy_id text, source_type text, source_id text, platform text, priority text, schedule_period int,
  idempotency_key text, starts_paused boolean, is_period_locked boolean
)

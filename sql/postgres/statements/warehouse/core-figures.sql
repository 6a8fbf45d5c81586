-- $1 the start of the last 7 days.
SELECT
  (SELECT count(*) FROM strategy_package WHERE status IN ('running', 'needs_attention')) AS running_package_count,
  (SELECT count(*) FROM strategy_package WHERE status = 'needs_attention') AS needs_attention_count,
  count(*) FILTER (WHERE source_type = 'query') AS active_query_count,
  count(*) FILTER (WHERE source_type = 'account') AS active_account_count,
  (SELECT count(DISTINCT source_id) FROM frequency_event WHERE created_at >= $1) AS period_changed_count_7d,
  EXISTS (SELECT FROM strategy_package WHERE is_sample) AS has_sample_data,
  (SELECT max(last_seen_at) FROM worker_lane) AS worker_last_seen_at
FROM schedule_policy
WHERE enabled AND status NOT IN ('draft', 'paused', 'completed', 'deleted')

-- $1 and $2 the span's start and end, $3 platform, $4 package (null for all).
-- For each source, its first automatic change in the span that still stands: neither reverted nor followed by one by hand.
SELECT policy.package_id, policy.source_type, policy.source_id, policy.platform, policy.rule_version,
  policy.schedule_period AS old_schedule_period, first.old_schedule_period AS new_schedule_period,
  first.created_at AS first_changed_at, first.frequency_event_id AS first_event_id,
  policy.next_run_at, policy.open_task_id,
  (SELECT max(scheduled_at) FROM task WHERE source_id = policy.source_id) AS last_scheduled_at,
  (SELECT label FROM source WHERE source_id = policy.source_id LIMIT 1) AS source_label
FROM (
  SELECT DISTINCT ON (source_id) *
  FROM frequency_event event
  WHERE reason_code IN ('LOW_YIELD', 'HIGH_YIELD') AND NOT is_reverted
    AND created_at >= $1 AND created_at < $2 AND ($4::text IS NULL OR package_id = $4)
    AND NOT EXISTS (
      SELECT FROM frequency_event manual
      WHERE manual.source_id = event.source_id AND manual.reason_code = 'MANUAL'
        AND (manual.created_at, manual.frequency_event_id) > (event.created_at, event.frequency_event_id)
    )
  ORDER BY source_id, created_at, frequency_event_id
) first
JOIN schedule_policy policy USING (source_id)
WHERE policy.status IN ('pending', 'active', 'paused') AND NOT policy.is_period_locked
  AND policy.schedule_period <> first.old_schedule_period AND ($3::text IS NULL OR policy.platform = $3)
ORDER BY policy.source_id

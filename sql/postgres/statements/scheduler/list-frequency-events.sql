-- $1 package, $2 and $3 the time and id before which the page starts (null for the first), $4 limit.
SELECT event.frequency_event_id, event.package_id, event.source_type, event.source_id, named.label AS source_label,
  named.platform, event.run_id, event.old_schedule_period, event.new_schedule_period, event.reason_code,
  event.business_pass_count, event.rule_version, event.triggered_by, event.next_run_at, event.created_at
FROM frequency_event event
CROSS JOIN LATERAL (SELECT label, platform FROM source WHERE source_id = event.source_id LIMIT 1) named
WHERE event.package_id = $1
  AND ($2::timestamptz IS NULL OR (event.created_at, event.frequency_event_id) < ($2, $3::text))
ORDER BY event.created_at DESC, event.frequency_event_id DESC
LIMIT $4

-- $1 package, $2 and $3 the time and id before which the page starts (null for the first), $4 limit.
-- Filters, null for none: $5 keyword, $6 platform, $7 and $8 the start and end of a span, $9 reason, $10 source.
SELECT event.frequency_event_id, event.package_id, event.source_type, event.source_id, named.label AS source_label,
  named.platform, event.run_id, event.old_schedule_period, event.new_schedule_period, event.reason_code,
  event.business_pass_count, event.rule_version, event.triggered_by, event.next_run_at, event.created_at
FROM frequency_event event
CROSS JOIN LATERAL (SELECT label, platform FROM source WHERE source_id = event.source_id LIMIT 1) named
WHERE event.package_id = $1
  AND ($2::timestamptz IS NULL OR (event.created_at, event.frequency_event_id) < ($2, $3::text))
  AND ($5::text IS NULL OR named.label ~ $5)
  AND ($6::text IS NULL OR named.platform = $6)
  AND ($7::timestamptz IS NULL OR event.created_at >= $7)
  AND ($8::timestamptz IS NULL OR event.created_at < $8)
  AND ($9::text IS NULL OR event.reason_code = $9)
  AND ($10::text IS NULL OR event.source_id = $10)
ORDER BY event.created_at DESC, event.frequency_event_id DESC
LIMIT $4

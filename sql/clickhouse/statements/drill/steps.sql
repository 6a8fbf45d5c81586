-- Follows a WITH that defines `runs`.
SELECT
  step_number, stage_order, is_pass, rule_id, rule_version, reason_code, retry_count,
  toUnixTimestamp64Milli(processed_at) AS processed_ms
FROM step_fact FINAL
WHERE (package_id, business_day, started_at, report_id) IN runs AND position = {position: UInt16}
ORDER BY step_number

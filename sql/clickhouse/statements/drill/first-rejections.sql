-- Follows a WITH that defines `runs`.
SELECT
  rejected_stage_order AS stage_order, rejected_rule_id AS rule_id, rejected_rule_version AS rule_version,
  rejected_reason_code AS reason_code, count() AS rejected_count
FROM candidate_fact FINAL
WHERE (package_id, business_day, started_at, report_id) IN runs AND rejected_stage_order > 0
GROUP BY stage_order, rule_id, rule_version, reason_code
ORDER BY rejected_count DESC, reason_code

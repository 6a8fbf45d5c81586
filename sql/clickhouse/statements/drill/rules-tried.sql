-- Follows a WITH that defines `runs`.
SELECT
  stage_order, rule_id, rule_version, uniqExact(report_id, position) AS tried_count, count() AS step_count,
  sum(step_number) AS step_number_sum
FROM step_fact FINAL
WHERE (package_id, business_day, started_at, report_id) IN runs
GROUP BY stage_order, rule_id, rule_version

-- Follows a WITH that defines `runs`.
SELECT
  stage_order, rule_id, rule_version, uniqExact(report_id, position) AS tried_count, count() AS step_count,
  sum(step_number) AS step_number_sum
FROM (
  -- Cheaper than FINAL, which merges the whole granules that these few rows lie in.
  SELECT DISTINCT report_id, position, step_number, stage_order, rule_id, rule_version
  FROM step_fact
  WHERE (package_id, business_day, started_at, report_id) IN runs
)
GROUP BY stage_order, rule_id, rule_version

-- Follows a WITH that defines `runs`. A rule's place is where it usually stands among a candidate's steps.
SELECT stage_order, rule_id, rule_version, uniqExact(report_id, position) AS tried_count
FROM step_fact FINAL
WHERE (package_id, business_day, started_at, report_id) IN runs
GROUP BY stage_order, rule_id, rule_version
ORDER BY stage_order, avg(step_number), rule_id, rule_version

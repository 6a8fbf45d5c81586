SELECT package_id, source_id, toDate(started_at) AS business_day, status
FROM report
WHERE run_id = {run_id: String}
  AND report_id IN (SELECT report_id FROM run_current FINAL WHERE run_id = {run_id: String})
LIMIT 1

INSERT INTO preview_report (
  preview_id, sign, run_id, report_id, package_id, started_at, status, is_counts_only, candidate_count, canonical_count,
  business_pass_count, download_success_count, asset_write_count, download_pending_count, written_keys
)
WITH runs AS (SELECT run_id FROM preview_report WHERE preview_id = {comparison: String})
SELECT
  {comparison: String}, -1, run_id, report_id, package_id, started_at, status, is_counts_only, candidate_count,
  canonical_count, business_pass_count, download_success_count, asset_write_count, download_pending_count, written_keys
FROM report
WHERE run_id IN runs AND report_id IN (SELECT report_id FROM run_current FINAL WHERE run_id IN runs)
LIMIT 1 BY run_id

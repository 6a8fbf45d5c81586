INSERT INTO run_total (
  package_id, business_day, started_at, run_id, report_id, revision, source_type, source_id, platform, status,
  error_code, finished_at, task_id, version_id, scheduled_at, retry_count, schedule_period_before, received_at,
  is_counts_only, run_count, failed_run_count, candidate_count, canonical_count, business_pass_count,
  download_success_count, asset_write_count, download_pending_count, undeduplicated_count, ingested_count,
  library_count, canonical_gaps, business_pass_gaps, download_success_gaps, version
)
WITH
  runs AS (SELECT run_id FROM fold_run WHERE version > {mark: UInt64}),
  status != 'voided' AND r.report_id IN (SELECT report_id FROM run_current FINAL WHERE run_id IN runs) AS counts
SELECT
  package_id, toDate(started_at), started_at, run_id, r.report_id, revision, source_type, source_id, platform, status,
  error_code, finished_at, task_id, version_id, scheduled_at, retry_count, schedule_period_before, received_at,
  is_counts_only,
  counts,
  counts AND status = 'failed',
  counts * candidate_count,
  counts * ifNull(canonical_count, 0),
  counts * ifNull(business_pass_count, 0),
  counts * ifNull(download_success_count, 0),
  counts * asset_write_count,
  counts * download_pending_count,
  counts * is_counts_only * asset_write_count,
  counts * if(is_counts_only, asset_write_count, held.in_package),
  counts * held.in_library,
  counts AND canonical_count IS NULL,
  counts AND business_pass_count IS NULL,
  counts AND download_success_count IS NULL,
  {version: UInt64}
FROM (SELECT * EXCEPT (candidates, written_keys) FROM report WHERE run_id IN runs) AS r
LEFT JOIN (
  SELECT report_id, count() AS in_package, countIf(is_first_in_library) AS in_library
  FROM asset_primary FINAL
  WHERE asset_key IN (SELECT arrayJoin(written_keys) FROM report WHERE run_id IN runs)
  GROUP BY report_id
) AS held ON held.report_id = r.report_id

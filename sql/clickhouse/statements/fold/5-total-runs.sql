-- Gives every report of these runs a row of totals, with zeros unless it is the one that counts.
INSERT INTO run_total (
  package_id, business_day, started_at, run_id, report_id, revision, source_type, source_id, platform, status,
  error_code, finished_at, task_id, version_id, scheduled_at, retry_count, schedule_period_before, received_at,
  is_counts_only, $measure_names, version
)
WITH
  runs AS (SELECT run_id FROM fold_run WHERE version > {watermark: UInt64}),
  r.report_id IN (SELECT report_id FROM run_current FINAL WHERE run_id IN runs) AS is_current
SELECT
  package_id, toDate(started_at), started_at, run_id, r.report_id, revision, source_type, source_id, platform, status,
  error_code, finished_at, task_id, version_id, scheduled_at, retry_count, schedule_period_before, received_at,
  is_counts_only, $measure_values, {version: UInt64}
FROM (SELECT * EXCEPT (candidates, written_keys) FROM report WHERE run_id IN runs) AS r
LEFT JOIN (
  SELECT report_id, count() AS in_package, countIf(is_first_in_library) AS in_library
  FROM asset_primary FINAL
  WHERE asset_key IN (SELECT arrayJoin(written_keys) FROM report WHERE run_id IN runs)
  GROUP BY report_id
) AS held ON held.report_id = r.report_id

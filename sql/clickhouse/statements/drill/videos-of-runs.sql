-- Reads facts by their primary key. The ids are spelt as in the views download_task and asset_attribution.
WITH
  facts AS (
    SELECT * FROM candidate_fact FINAL
    WHERE package_id = {package_id: String} AND (business_day, started_at, report_id) IN (
      SELECT toDate(start), fromUnixTimestamp64Milli(ms, 'Asia/Singapore') AS start, toUInt64(id)
      FROM system.one ARRAY JOIN {starts: Array(Int64)} AS ms, {reports: Array(String)} AS id
    )
  ),
  stages_passed = 2 AND download_finished_at IS NULL AND run_status = 'filtered' AS is_pending
SELECT
  toString(report_id) AS report, started_at, run_id, position, candidate_id, url, asset_key, title, author, stages_passed,
  rejected_rule_id AS rule_id, rejected_rule_version AS rule_version, rejected_reason_code AS reason_code,
  toUnixTimestamp64Milli(published_at) AS published_ms,
  toUnixTimestamp64Milli(fetched_at) AS fetched_ms,
  toUnixTimestamp64Milli(written_at) AS written_ms,
  if(download_finished_at IS NOT NULL OR is_pending, concat(run_id, '/', toString(position)), NULL) AS download_task_id,
  multiIf(
    is_pending, 'pending',
    stages_passed < 4, 'dropped',
    (report_id, candidate_id) IN (
      SELECT report_id, candidate_id FROM asset_primary FINAL
      WHERE package_id = {package_id: String} AND asset_key IN (SELECT asset_key FROM facts WHERE stages_passed = 4)
    ), 'ingested',
    'already_in_package'
  ) AS outcome
FROM facts

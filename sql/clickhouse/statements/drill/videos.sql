-- Follows a WITH that defines `runs`, the keys of the runs to read. A seed shuffles the order.
-- Repeats of a fact are equal, so LIMIT BY does for FINAL, and lets the engine filter before it reads the long columns.
facts AS (
  SELECT * FROM candidate_fact
  WHERE (package_id, business_day, started_at, report_id) IN runs
    AND ({asset_key: String} = '' OR asset_key = {asset_key: String})
    AND ({candidate_id: String} = '' OR candidate_id = {candidate_id: String})
    AND (
      {keyword: String} = ''
      OR arrayExists(
        text -> positionCaseInsensitiveUTF8(text, {keyword: String}) > 0,
        [title, author, url, asset_key, candidate_id]
      )
    )
),
primaries AS (
  SELECT report_id, candidate_id FROM asset_primary FINAL
  WHERE asset_key IN (
    SELECT asset_key FROM facts WHERE stages_passed = 4 AND {asset_key: String} = ''
    UNION ALL SELECT {asset_key: String}
  )
)
SELECT
  package_id, toString(report_id) AS report_key, run_id, position, candidate_id, url, asset_key, title, author,
  media_ref, stages_passed, rejected_rule_id, rejected_rule_version, rejected_reason_code,
  toUnixTimestamp64Milli(started_at) AS started_ms,
  toUnixTimestamp64Milli(published_at) AS published_ms,
  toUnixTimestamp64Milli(fetched_at) AS fetched_ms,
  toUnixTimestamp64Milli(written_at) AS written_ms,
  toBool(download_finished_at IS NOT NULL OR (stages_passed = 2 AND run_status = 'filtered')) AS has_download,
  multiIf(
    stages_passed = 4 AND (report_id, candidate_id) IN primaries, 'ingested',
    stages_passed = 4, 'duplicate',
    stages_passed = 2 AND run_status = 'filtered' AND download_finished_at IS NULL, 'pending',
    'dropped'
  ) AS outcome
FROM facts
WHERE has({outcomes: Array(String)}, outcome)
  AND (
    {after_run_id: String} = ''
    OR (started_ms, run_id) < ({after_ms: Int64}, {after_run_id: String})
    OR ((started_ms, run_id) = ({after_ms: Int64}, {after_run_id: String}) AND candidate_id > {after_candidate_id: String})
  )
ORDER BY if({seed: String} = '', 0, cityHash64({seed: String}, asset_key)), started_at DESC, run_id DESC, candidate_id
LIMIT 1 BY report_id, position
LIMIT {limit: UInt32}

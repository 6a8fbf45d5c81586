-- Newest first, from the cursor's run on: that run may hold the video more than once.
SELECT DISTINCT package_id, toUnixTimestamp64Milli(started_at) AS started_ms, run_id, toString(report_id) AS report_key
FROM fetch_fact
WHERE asset_key = {asset_key: String}
  AND report_id IN (
    SELECT report_id FROM run_current FINAL
    WHERE run_id IN (SELECT run_id FROM fetch_fact WHERE asset_key = {asset_key: String})
  )
  AND toDate(started_at) BETWEEN {from: Date} AND {to: Date}
  AND ({package_id: String} = '' OR package_id = {package_id: String})
  AND ({after_run_id: String} = '' OR (started_ms, run_id) <= ({after_ms: Int64}, {after_run_id: String}))
ORDER BY started_ms DESC, run_id DESC
LIMIT {limit: UInt32}

-- Newest first, with each report of the run that fetched the video, whether it counts or not.
SELECT toUnixTimestamp64Milli(started_at) AS started_ms, run_id, groupUniqArray((package_id, toString(report_id))) AS reports
FROM fetch_fact
WHERE asset_key = {asset_key: String}
  AND toDate(started_at) BETWEEN {from: Date} AND {to: Date}
  AND ({package_id: String} = '' OR package_id = {package_id: String})
  AND (
    {after_run_id: String} = ''
    OR (started_ms, run_id) < ({after_ms: Int64}, {after_run_id: String})
    OR ({is_included: Bool} AND (started_ms, run_id) = ({after_ms: Int64}, {after_run_id: String}))
  )
GROUP BY started_ms, run_id
ORDER BY started_ms DESC, run_id DESC
LIMIT {limit: UInt32}

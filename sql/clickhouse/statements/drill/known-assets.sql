-- Of these videos, those that a counting report wrote, and whether an earlier task of the source did.
SELECT
  asset_key,
  toBool(max(
    source_id = {source_id: String}
    AND NOT has({own_run_ids: Array(String)}, run_id)
    AND toUnixTimestamp64Milli(started_at) <= {until_ms: Int64}
  )) AS written_by_source
FROM write_fact
WHERE asset_key IN {keys: Array(String)}
  AND report_id IN (
    SELECT report_id FROM run_current FINAL
    WHERE run_id IN (SELECT run_id FROM write_fact WHERE asset_key IN {keys: Array(String)})
  )
GROUP BY asset_key

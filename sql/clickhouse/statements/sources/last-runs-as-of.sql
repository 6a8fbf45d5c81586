-- Each source's latest start, by the reports received until `as_of`. It reads only columns that a report never
-- changes, so the answer for one `as_of` stays the same.
WITH known AS (
  SELECT source_id, run_id, status, started_at, received_at FROM run_total
  WHERE package_id IN {packages: Array(String)} AND toUnixTimestamp64Milli(received_at) <= {as_of: Int64}
)
SELECT source_id,
  maxIf(toUnixTimestamp64Milli(started_at), run_id NOT IN (SELECT run_id FROM known WHERE status = 'voided')) AS ran_at,
  toUnixTimestamp64Milli(max(received_at)) AS received_ms
FROM known
GROUP BY source_id

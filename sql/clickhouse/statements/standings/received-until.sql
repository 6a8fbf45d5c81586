-- Each source's recent figures by the reports received until `as_of`. The last run reads only columns that a report
-- never changes, so it stays the same for one `as_of`. The counts do too, unless one of those reports is revised.
WITH
  known AS (
    SELECT source_id, source_type, package_id, run_id, status, started_at, business_day, candidate_count, ingested_count
    FROM run_total FINAL
    WHERE ({package_id: String} = '' OR package_id = {package_id: String})
      AND toUnixTimestamp64Milli(received_at) <= {as_of: Int64}
  ),
  business_day BETWEEN {from: Date} AND {to: Date} AS is_in_week
SELECT
  source_id, any(source_type) AS source_type, package_id,
  maxOrNullIf(toUnixTimestamp64Milli(started_at), run_id NOT IN (SELECT run_id FROM known WHERE status = 'voided')) AS last_run,
  sumIf(candidate_count, is_in_week) AS candidate_count_7d,
  sumIf(ingested_count, is_in_week) AS ingested_count_7d,
  sumIf(ingested_count, business_day = {yesterday: Date}) AS ingested_count_yesterday
FROM known
GROUP BY package_id, source_id

-- The recent figures of the sources that a fold after the version `since` touched; with -1, of all.
WITH
  changed AS (SELECT package_id, source_id FROM rollup_source WHERE version > {since: Int64} AND {since: Int64} >= 0),
  {since: Int64} < 0 OR (package_id, source_id) IN changed AS is_changed
SELECT
  source_id, any(source_type) AS source_type, package_id, max(ran_at) AS last_run,
  sum(fetched) AS candidate_count_7d, sum(ingested) AS ingested_count_7d, sum(yesterday) AS ingested_count_yesterday,
  (
    SELECT toUnixTimestamp64Milli(max(received_at)) FROM run_total_by_source
    WHERE {since: Int64} < 0 OR source_id IN (SELECT source_id FROM changed)
  ) AS received_ms
FROM (
  SELECT package_id, source_id, source_type, toUnixTimestamp64Milli(last_run_at) AS ran_at,
    0 AS fetched, 0 AS ingested, 0 AS yesterday
  FROM rollup_source FINAL WHERE is_changed
  UNION ALL
  SELECT package_id, source_id, source_type, NULL,
    candidate_count, ingested_count, ingested_count * (business_day = {yesterday: Date})
  FROM rollup_source_daily FINAL WHERE business_day BETWEEN {from: Date} AND {to: Date} AND is_changed
)
GROUP BY package_id, source_id

-- Sources whose latest succeeded runs each filled their listing with videos that the runs just before had not listed.
-- Age 1 is the latest run. One more run than is judged is read, for the oldest to be compared with.
WITH
  -- Run totals rule most sources out, so that few facts are read. As one value, which is worked out once for all its uses.
  (
    SELECT groupArray((source_id, latest))
    FROM (
      SELECT source_id,
        arraySlice(arrayReverseSort(groupArray(run)), 1, {runs: UInt32} + 1) AS latest
      FROM (
        SELECT source_id,
          transform(toString(version_id), {versions: Array(String)}, {limits: Array(UInt32)}, toUInt32(0)) AS listing_limit,
          -- A crawler that lists more than the limit is not held back by it. Nor is an account's shorter listing, which
          -- ended at known videos.
          NOT is_counts_only AND candidate_count <= listing_limit AND ingested_count > 0
            AND (source_type = 'query' OR candidate_count = listing_limit)
            AND 100 * (canonical_count - asset_write_count + ingested_count) >= {percent: UInt32} * listing_limit AS may_be_full,
          (toUnixTimestamp64Milli(started_at), report_id, may_be_full, listing_limit, candidate_count) AS run
        FROM run_total FINAL
        WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date} AND run_count > 0
          AND status = 'succeeded'
      )
      GROUP BY source_id
      HAVING countIf(may_be_full) >= {runs: UInt32}
    )
    WHERE arrayCount(one -> one.3, arraySlice(latest, 1, {runs: UInt32})) = {runs: UInt32}
  ) AS suspects,
  suspect AS (SELECT pair.1 AS source_id, pair.2 AS latest FROM (SELECT arrayJoin(suspects) AS pair)),
  suspect_run AS (
    SELECT source_id, age, one.1 AS started_ms, one.2 AS report_id, one.4 AS run_limit, one.5 AS listed
    FROM suspect ARRAY JOIN latest AS one, arrayEnumerate(latest) AS age
  )
SELECT source_id, count() AS run_count, min(started_ms) AS first_ms, max(started_ms) AS last_ms,
  argMin(run_limit, age) AS listing_limit, sum(listed) AS candidate_count, sum(fresh) AS new_count
FROM (
  SELECT source_id, oldest AS age, count() AS fresh
  FROM (
    SELECT source_id, max(age) AS oldest
    FROM (
      SELECT report_id, asset_key FROM candidate_fact
      WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date}
        AND report_id IN (SELECT report_id FROM suspect_run) AND asset_key != ''
    ) AS listing
    JOIN suspect_run USING (report_id)
    GROUP BY source_id, asset_key
  )
  GROUP BY source_id, oldest
) AS first_listed
JOIN suspect_run USING (source_id, age)
WHERE age <= {runs: UInt32} AND 100 * fresh >= {percent: UInt32} * run_limit
GROUP BY source_id
HAVING run_count = {runs: UInt32}

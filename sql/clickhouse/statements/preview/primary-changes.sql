-- The primaries that each day would gain or lose, over every video that a swapped report wrote.
-- Writes are ranked as in fold/2-find-primary-changes.sql.
WITH
  swapped AS (SELECT * FROM preview_report WHERE preview_id = {comparison: String}),
  videos AS (SELECT arrayJoin(written_keys) FROM swapped),
  all_writes AS (
    SELECT
      asset_key, package_id, (toUnixTimestamp64Milli(written_at), started_at, run_id, candidate_id) AS rank,
      true AS counts_before, report_id NOT IN (SELECT report_id FROM swapped WHERE sign = -1) AS counts_after
    FROM write_fact
    WHERE asset_key IN videos AND report_id IN (
      SELECT report_id FROM run_current FINAL WHERE run_id IN (SELECT run_id FROM write_fact WHERE asset_key IN videos)
    )
    UNION ALL
    SELECT w.asset_key, package_id, (w.written_ms, started_at, run_id, w.candidate_id), false, true
    FROM swapped
    ARRAY JOIN writes AS w
  )
SELECT package_id, toDate(move.1) AS business_day, sum(move.2) AS ingested_count
FROM (
  SELECT
    package_id,
    [(minIf(rank, counts_before).2, -toInt8(max(counts_before))), (minIf(rank, counts_after).2, toInt8(max(counts_after)))] AS moves
  FROM all_writes
  GROUP BY asset_key, package_id
)
ARRAY JOIN moves AS move
GROUP BY package_id, business_day
HAVING ingested_count != 0

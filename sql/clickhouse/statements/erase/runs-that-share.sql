-- Other packages' runs that wrote a video which these packages wrote too, or that have a revision in one of them.
-- Their totals may change once these packages are gone.
WITH videos AS (SELECT asset_key FROM write_fact WHERE package_id IN {packages: Array(String)})
SELECT run_id, package_id, toDate(started_at) AS business_day, candidate_count
FROM report
WHERE package_id NOT IN {packages: Array(String)}
  AND run_id IN (
    SELECT run_id FROM write_fact WHERE asset_key IN videos
    UNION ALL
    SELECT run_id FROM report WHERE package_id IN {packages: Array(String)}
  )

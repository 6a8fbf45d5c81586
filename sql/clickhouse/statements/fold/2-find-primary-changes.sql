-- Recomputes the primaries of every video that any revision of these runs wrote, and notes those that differ.
INSERT INTO fold_primary_change
  (version, asset_key, package_id, run_id, report_id, candidate_id, is_first_in_library, previous_run_id)
WITH
  videos AS (
    SELECT arrayJoin(written_keys)
    FROM report
    WHERE run_id IN (SELECT run_id FROM fold_run WHERE version = {version: UInt64})
  ),
  counted_reports AS (
    SELECT report_id
    FROM run_current FINAL
    WHERE run_id IN (SELECT run_id FROM write_fact WHERE asset_key IN videos)
  ),
  first_writes AS (
    SELECT asset_key, package_id, min($write_rank) AS first
    FROM write_fact
    WHERE asset_key IN videos AND report_id IN counted_reports
    GROUP BY asset_key, package_id
  )
SELECT
  {version: UInt64}, asset_key, package_id, due.run_id, due.report_id, due.candidate_id, due.is_first_in_library,
  held.run_id
FROM (
  SELECT
    asset_key, package_id, first.3 AS run_id, first.4 AS candidate_id, first.5 AS report_id,
    first = min(first) OVER (PARTITION BY asset_key) AS is_first_in_library
  FROM first_writes
) AS due
FULL JOIN (SELECT * FROM asset_primary FINAL WHERE asset_key IN videos) AS held USING (asset_key, package_id)
WHERE (due.report_id, due.candidate_id, due.is_first_in_library)
  != (held.report_id, held.candidate_id, held.is_first_in_library)

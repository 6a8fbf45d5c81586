-- The staged reports that would begin to count: the highest revision of each run, if it beats the one that counts now.
INSERT INTO preview_report
SELECT * REPLACE ({comparison: String} AS preview_id, 1 AS sign)
FROM (
  WITH runs AS (SELECT run_id FROM preview_report WHERE preview_id = {preview: String})
  SELECT staged.*
  FROM (SELECT * FROM preview_report WHERE preview_id = {preview: String} AND queue = '') AS staged
  LEFT JOIN (
    SELECT run_id AS counted_run_id, max(revision) AS counted_revision
    FROM report
    WHERE run_id IN runs AND report_id IN (SELECT report_id FROM run_current FINAL WHERE run_id IN runs)
    GROUP BY run_id
  ) AS counted ON counted_run_id = run_id
  WHERE revision > counted_revision
  ORDER BY run_id, revision DESC
  LIMIT 1 BY run_id
)

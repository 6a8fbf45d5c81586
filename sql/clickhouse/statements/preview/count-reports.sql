WITH
  runs AS (SELECT run_id FROM preview_report WHERE preview_id = {preview: String}),
  report_id NOT IN (
    SELECT report_id FROM report WHERE run_id IN runs AND batch_id NOT IN (SELECT batch_id FROM undone_batch)
  ) AS is_unseen,
  report_id IN (SELECT report_id FROM preview_report WHERE preview_id = {comparison: String} AND sign = 1) AS would_count
SELECT
  uniqExactIf(report_id, is_unseen AND would_count) AS new,
  uniqExactIf(report_id, is_unseen AND NOT would_count) AS superseded,
  count() - new - superseded AS repeated
FROM preview_report
WHERE preview_id = {preview: String} AND queue = ''

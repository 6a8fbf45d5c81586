-- Chooses the report that counts for each run. The rules with a dollar sign are in warehouse/write/fold.ts.
INSERT INTO run_current (run_id, report_id, version)
SELECT run_id, argMaxIf(report_id, $report_rank, $not_undone), {version: UInt64}
FROM report
WHERE run_id IN (SELECT run_id FROM fold_run WHERE version = {version: UInt64})
GROUP BY run_id

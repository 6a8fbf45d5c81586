-- The highest revision of each run counts. Two with one number are kept apart before they are stored; should two
-- readers race, the earlier wins.
INSERT INTO run_current (run_id, report_id, version)
SELECT
  run_id,
  argMaxIf(
    report_id,
    (revision, -toUnixTimestamp64Milli(received_at), report_id),
    batch_id NOT IN (SELECT batch_id FROM undone_batch)
  ),
  {version: UInt64}
FROM report
WHERE run_id IN (SELECT run_id FROM fold_run WHERE version = {version: UInt64})
GROUP BY run_id

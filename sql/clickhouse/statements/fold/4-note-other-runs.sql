-- Runs that gained or lost a primary join the fold. From here on, all since the watermark is covered.
INSERT INTO fold_run (version, run_id)
SELECT DISTINCT {version: UInt64}, holder
FROM fold_primary_change
ARRAY JOIN [run_id, previous_run_id] AS holder
WHERE version > {watermark: UInt64}
  AND holder != ''
  AND holder NOT IN (SELECT run_id FROM fold_run WHERE version > {watermark: UInt64})

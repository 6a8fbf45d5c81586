-- Runs that gained or lost a primary join the fold. From here on, all since the mark is covered, not only this version.
INSERT INTO fold_run (version, run_id)
SELECT DISTINCT {version: UInt64}, holder
FROM fold_primary_change
ARRAY JOIN [run_id, previous_run_id] AS holder
WHERE version > {mark: UInt64}
  AND holder != ''
  AND holder NOT IN (SELECT run_id FROM fold_run WHERE version > {mark: UInt64})

-- A locked batch is being committed.
DELETE FROM import_batch
WHERE batch_id IN (
  SELECT batch_id FROM import_batch WHERE committed_at IS NULL AND created_at < $1 FOR UPDATE SKIP LOCKED
)

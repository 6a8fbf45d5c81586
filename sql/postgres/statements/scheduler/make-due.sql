-- $1 source, $2 now. A source that is already due keeps its place in the queue.
UPDATE schedule_policy SET
  status = CASE WHEN status = 'error' THEN 'active' ELSE status END,
  next_run_at = least(next_run_at, $2),
  leasable_at = least(leasable_at, $2)
WHERE source_id = $1
RETURNING source_id, status, next_run_at

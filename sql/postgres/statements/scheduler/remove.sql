-- $1 sources, $2 now. Their open tasks and leases end with them. An operator's pause is noted for a restore.
WITH removed AS (
  UPDATE schedule_policy
  SET status = 'deleted', enabled = false, next_run_at = NULL, leasable_at = NULL, open_task_id = NULL, deleted_at = $2,
    ended_paused = status = 'paused' AND paused_reason IS NULL
  WHERE source_id = ANY ($1::text[]) AND status <> 'deleted'
),
cancelled AS (
  UPDATE task SET status = 'cancelled', closed_at = $2
  WHERE source_id = ANY ($1::text[]) AND closed_at IS NULL
  RETURNING task_id
)
UPDATE run_lease SET outcome = 'cancelled' WHERE task_id IN (SELECT task_id FROM cancelled) AND outcome IS NULL

-- $1 run, $2 the lease's new end, $3 now. A worker that renews is alive, even if it asks for nothing.
WITH renewed AS (
  UPDATE run_lease SET lease_expires_at = $2 WHERE run_id = $1 RETURNING worker_id, task_id
)
UPDATE worker_lane lane SET last_seen_at = $3
FROM renewed JOIN task USING (task_id)
WHERE (lane.worker_id, lane.platform, lane.source_type) = (renewed.worker_id, task.platform, task.source_type)

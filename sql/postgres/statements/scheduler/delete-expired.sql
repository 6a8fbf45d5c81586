-- Deletes tasks with their leases, and keeps the counts that savings need.
WITH tasks AS (
  DELETE FROM task WHERE task_id = ANY ($taskIds::text[]) RETURNING *
),
leases AS (
  DELETE FROM run_lease WHERE task_id = ANY ($taskIds::text[]) RETURNING run_id, task_id, attempt, leased_at
),
noted AS (
  UPDATE task_expiry SET last_run_id = greatest(last_run_id, (SELECT max(run_id) FROM leases))
)
INSERT INTO expired_task_count AS total (package_id, platform, closed_on, due_on, started_on, task_count)
SELECT package_id, platform, date_bin('1 day', closed_at, $dayStart), date_bin('1 day', scheduled_at, $dayStart),
  date_bin('1 day', coalesce(leased_at, scheduled_at), $dayStart), count(*)
FROM tasks LEFT JOIN leases ON leases.task_id = tasks.task_id AND leases.attempt = 1
WHERE schedule_period_before > 0
GROUP BY 1, 2, 3, 4, 5
ON CONFLICT (package_id, closed_on, platform, due_on, started_on)
  DO UPDATE SET task_count = total.task_count + excluded.task_count

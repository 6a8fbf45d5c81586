-- $1 package, $2 and $3 the range's start and end. Days count from 0 at its start.
-- Recurring work by the day when it fell due and the day when it started, which is null while it still waits.
WITH daily AS (
  -- Grouped by the day's start, which is found several times faster than its number.
  SELECT platform, date_bin('1 day', scheduled_at, $2) AS due_on,
    date_bin('1 day', CASE
      -- Most tasks close on the day when they fell due, and need no look at their lease.
      WHEN date_bin('1 day', closed_at, $2) = date_bin('1 day', scheduled_at, $2) THEN scheduled_at
      ELSE (SELECT leased_at FROM run_lease WHERE task_id = task.task_id AND attempt = 1 LIMIT 1)
    END, $2) AS started_on,
    count(*) AS task_count
  FROM task
  WHERE package_id = $1 AND coalesce(closed_at, 'infinity') >= $2 AND scheduled_at < $3 AND schedule_period_before > 0
  GROUP BY 1, 2, 3
)
SELECT platform, date_part('epoch', due_on - $2) / 86400 AS due_day, date_part('epoch', started_on - $2) / 86400 AS start_day,
  task_count
FROM daily
UNION ALL
SELECT platform, floor(date_part('epoch', min(leasable_at) - $2) / 86400), NULL, count(*)
FROM schedule_policy
WHERE package_id = $1 AND enabled AND status IN ('pending', 'active') AND open_task_id IS NULL AND leasable_at < $3
  AND schedule_period > 0
GROUP BY platform

-- The tasks that have used up their retries since the source's last success. Its state is `error` while there are any.
ALTER TABLE schedule_policy ADD COLUMN consecutive_failed_tasks int NOT NULL DEFAULT 0;

UPDATE schedule_policy policy SET consecutive_failed_tasks = failing.task_count
FROM (
  SELECT source_id, count(*) AS task_count FROM task failed
  WHERE status = 'failed' AND NOT EXISTS (
    SELECT FROM task later
    WHERE later.source_id = failed.source_id AND later.status = 'succeeded' AND later.scheduled_at > failed.scheduled_at
  )
  GROUP BY source_id
) failing
WHERE policy.source_id = failing.source_id;

-- $1 platforms, $2 source types, $3 now. Sample tasks are no work for a worker, and are left out.
WITH due AS (
  SELECT platform, source_type, count(*) AS task_count, min(leasable_at) AS oldest
  FROM schedule_policy
  WHERE enabled AND status IN ('pending', 'active') AND leasable_at <= $3 AND NOT is_sample
  GROUP BY platform, source_type
),
running AS (
  SELECT platform, source_type, count(*) AS task_count
  FROM task
  WHERE closed_at IS NULL AND status = 'running'
    AND package_id NOT IN (SELECT package_id FROM strategy_package WHERE is_sample)
  GROUP BY platform, source_type
),
served AS (
  SELECT platform, source_type, max(last_seen_at) AS last_seen_at FROM worker_lane GROUP BY platform, source_type
)
SELECT platform, source_type, coalesce(due.task_count, 0) AS due_task_count, due.oldest AS oldest_due_at,
  coalesce(running.task_count, 0) AS running_task_count, served.last_seen_at AS worker_last_seen_at
FROM unnest($1::text[]) WITH ORDINALITY AS platforms (platform, platform_rank)
CROSS JOIN unnest($2::text[]) WITH ORDINALITY AS types (source_type, type_rank)
LEFT JOIN due USING (platform, source_type)
LEFT JOIN running USING (platform, source_type)
LEFT JOIN served USING (platform, source_type)
ORDER BY platform_rank, type_rank

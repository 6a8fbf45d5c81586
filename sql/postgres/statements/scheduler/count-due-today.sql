-- $1 platform, $2 priorities, $3 now, $4 the end of the business day, $5 where counting may stop (null for never).
-- The tasks that are still to start today.
SELECT wanted_priority AS priority,
  (
    SELECT count(*) FROM (
      SELECT FROM schedule_policy
      WHERE enabled AND status IN ('pending', 'active') AND open_task_id IS NULL AND leasable_at < $4
        AND platform = $1 AND source_type IN ('query', 'account') AND priority = wanted_priority
      LIMIT $5
    ) waiting
  ) + (
    -- A task that runs late can be followed by its source's next one on the same day.
    SELECT count(*)
    FROM task
    JOIN schedule_policy policy USING (source_id)
    CROSS JOIN LATERAL (SELECT nullif(policy.schedule_period, 0) * interval '24 hours' AS length) period
    WHERE task.closed_at IS NULL AND task.platform = $1
      AND policy.enabled AND policy.status = 'active' AND policy.priority = wanted_priority
      AND date_bin(period.length, $3::timestamptz, task.scheduled_at) + period.length < $4
  ) AS task_count
FROM unnest($2::text[]) AS wanted_priority

-- $1 platform, $2 priorities, $3 now, $4 the end of the business day, $5 where counting may stop (null for never).
-- The tasks that are still to start today. One that is late can be followed by its source's next on the same day.
SELECT wanted_priority AS priority,
  (
    SELECT count(*) + count(*) FILTER (WHERE next_slot(leasable_at, schedule_period, $3) < $4)
    FROM (
      SELECT leasable_at, schedule_period FROM schedule_policy
      WHERE enabled AND status IN ('pending', 'active') AND open_task_id IS NULL AND leasable_at < $4
        AND platform = $1 AND source_type IN ('query', 'account') AND priority = wanted_priority AND NOT is_sample
      LIMIT $5
    ) waiting
  ) + (
    SELECT count(*)
    FROM task
    JOIN schedule_policy policy USING (source_id)
    WHERE task.closed_at IS NULL AND task.platform = $1 AND NOT policy.is_sample
      AND policy.enabled AND policy.status = 'active' AND policy.priority = wanted_priority
      AND next_slot(task.scheduled_at, policy.schedule_period, $3) < $4
  ) AS task_count
FROM unnest($2::text[]) AS wanted_priority

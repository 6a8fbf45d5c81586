-- The tasks to hand out. A lane of the queue is one platform, source type and priority.
-- Only the head of each lane is read, so the cost does not depend on how much is due.
WITH due AS MATERIALIZED (
  SELECT head.*, lane.rank
  FROM $lanes
  CROSS JOIN LATERAL (
    (
      SELECT fresh.*
      FROM $kinds
      CROSS JOIN LATERAL (
        SELECT package_id, source_type, source_id, platform, open_task_id, leasable_at
        FROM schedule_policy
        WHERE enabled AND status IN ('pending', 'active') AND leasable_at <= $now AND open_task_id IS NULL
          AND is_sample = $samples
          AND platform = lane.platform AND source_type = wanted.source_type AND priority = lane.priority
        ORDER BY leasable_at, source_id
        LIMIT $limit
      ) fresh
      WHERE wanted.platform = lane.platform
      ORDER BY leasable_at, source_id
      LIMIT lane.new_tasks
    )
    UNION ALL
    SELECT retry.*
    FROM $kinds
    CROSS JOIN LATERAL (
      SELECT package_id, source_type, source_id, platform, open_task_id, leasable_at
      FROM schedule_policy
      WHERE enabled AND status IN ('pending', 'active') AND leasable_at <= $now AND open_task_id IS NOT NULL
        AND is_sample = $samples
        AND platform = lane.platform AND source_type = wanted.source_type AND priority = lane.priority
      ORDER BY leasable_at, source_id
      LIMIT $limit
    ) retry
    WHERE wanted.platform = lane.platform
  ) head
  ORDER BY lane.rank, head.leasable_at, head.source_id
  LIMIT $limit
)
SELECT due.package_id, due.source_type, due.source_id, due.platform, due.open_task_id,
  coalesce(open_task.attempt, 0) + 1 AS attempt,
  coalesce(open_task.scheduled_at, due.leasable_at) AS scheduled_at,
  CASE due.source_type
    WHEN 'query' THEN (SELECT query_text FROM crawl_query WHERE query_id = due.source_id)
    ELSE (SELECT account_url FROM subscription_account WHERE account_id = due.source_id)
  END AS target,
  package.status AS package_status, package.version_id
FROM due
JOIN strategy_package package ON package.package_id = due.package_id
-- The LIMIT keeps this a look-up by key, whatever the planner believes of the table's size.
LEFT JOIN LATERAL (SELECT attempt, scheduled_at FROM task WHERE task_id = due.open_task_id LIMIT 1) open_task ON true
ORDER BY due.rank, due.leasable_at, due.source_id

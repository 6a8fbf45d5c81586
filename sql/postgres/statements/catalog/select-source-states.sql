-- $1 sources, $2 now. A source that is due has a task waiting, though its row is made only when a worker takes it.
SELECT policy.source_id, package.name AS package_name, package.is_sample, policy.enabled AS is_enabled,
  coalesce(
    (SELECT status FROM task WHERE task_id = policy.open_task_id),
    CASE WHEN policy.enabled AND policy.status IN ('pending', 'active') AND policy.leasable_at <= $2 THEN 'waiting' END
  ) AS task_status,
  policy.enabled AND policy.status IN ('pending', 'active') AND NOT package.is_sample
    AND (policy.platform, policy.source_type) NOT IN (SELECT platform, source_type FROM served_kinds($2)) AS is_unserved
FROM schedule_policy policy
JOIN strategy_package package USING (package_id)
WHERE policy.source_id = ANY ($1::text[])

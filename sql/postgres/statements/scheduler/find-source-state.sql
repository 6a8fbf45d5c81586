-- $1 source type, $2 source. `run_id` is the lease that is held for it, if any.
SELECT policy.package_id, policy.status, policy.next_run_at, policy.enabled, lease.run_id, lease.lease_expires_at
FROM schedule_policy policy
LEFT JOIN run_lease lease ON lease.task_id = policy.open_task_id AND lease.outcome IS NULL
WHERE policy.source_type = $1 AND policy.source_id = $2 AND policy.status <> 'deleted'

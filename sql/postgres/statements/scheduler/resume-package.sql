-- $1 package, $2 now, $3 whether to catch up. A source that is paused on its own is planned when it is resumed.
WITH resumed AS (
  SELECT policy.source_id,
    CASE WHEN policy.status IN ('pending', 'active') AND policy.open_task_id IS NULL THEN
      resumed_run_at(policy.next_run_at, policy.schedule_period, policy.status = 'active', policy.held_at, $3, $2)
    END AS run_at
  FROM schedule_policy policy
  JOIN strategy_package package USING (package_id)
  JOIN package_version version ON version.version_id = package.version_id
  WHERE policy.package_id = $1 AND NOT policy.enabled AND policy.status NOT IN ('draft', 'deleted')
    AND policy.platform = ANY (version.enabled_platforms)
)
UPDATE schedule_policy policy
SET enabled = true, next_run_at = coalesce(run_at, next_run_at), leasable_at = coalesce(run_at, leasable_at)
FROM resumed
WHERE policy.source_id = resumed.source_id

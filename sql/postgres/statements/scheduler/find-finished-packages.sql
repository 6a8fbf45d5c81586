-- $1 the packages to look at, or null for all. Locks only those that seem finished; the catalog decides.
-- The log's reader does not wait for a package that is being edited: housekeeping comes back to it.
SELECT package_id
FROM strategy_package package
WHERE ($1::text[] IS NULL OR package_id = ANY ($1::text[]))
  AND status IN ('pending', 'running', 'needs_attention', 'paused') AND NOT is_kept_open
  -- Scalar subqueries stay one index probe a package, where EXISTS may become a scan of every schedule.
  AND (
    SELECT true FROM schedule_policy WHERE package_id = package.package_id AND status = 'completed' LIMIT 1
  )
  AND (
    SELECT true FROM schedule_policy
    WHERE package_id = package.package_id AND status IN ('draft', 'pending', 'active', 'paused', 'error')
    LIMIT 1
  ) IS NULL
FOR NO KEY UPDATE OF package SKIP LOCKED

-- $1 the packages to look at, or null for all. Those still pending of which a source has been leased.
-- A worker does not wait for a package that is being edited: housekeeping comes back to it.
SELECT package_id
FROM strategy_package package
WHERE ($1::text[] IS NULL OR package_id = ANY ($1::text[]))
  AND status = 'pending'
  AND (
    SELECT true FROM schedule_policy
    WHERE package_id = package.package_id AND status IN ('active', 'completed', 'error')
    LIMIT 1
  )
FOR NO KEY UPDATE OF package SKIP LOCKED

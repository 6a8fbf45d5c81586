-- $1 package, $2 now. Drafts become due. A platform that is switched on again skips the slots that it missed.
-- The other sources keep their place.
WITH published AS (
  SELECT version.rule_version,
    CASE WHEN package.status = 'paused' THEN '{}' ELSE version.enabled_platforms END AS platforms
  FROM strategy_package package
  JOIN package_version version USING (version_id)
  WHERE package.package_id = $1
)
UPDATE schedule_policy policy SET
  status = CASE WHEN status <> 'draft' THEN status WHEN starts_paused THEN 'paused' ELSE 'pending' END,
  (next_run_at, leasable_at) = (
    SELECT coalesce(run_at, next_run_at), coalesce(run_at, leasable_at)
    FROM (
      SELECT CASE
        WHEN status = 'draft' THEN $2
        WHEN status = 'active' AND open_task_id IS NULL AND NOT enabled AND platform = ANY (published.platforms)
          THEN resumed_run_at(next_run_at, schedule_period, true, held_at, false, $2)
      END AS run_at
    ) planned
  ),
  rule_version = published.rule_version,
  held_at = CASE WHEN enabled AND status <> 'paused' AND platform <> ALL (published.platforms) THEN $2 ELSE held_at END,
  enabled = platform = ANY (published.platforms)
FROM published
WHERE package_id = $1 AND status <> 'deleted' AND (
  status = 'draft'
  OR policy.rule_version <> published.rule_version
  OR enabled <> (platform = ANY (published.platforms))
)

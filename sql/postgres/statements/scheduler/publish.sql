-- $1 package, $2 now. Drafts become due; the other sources keep their place.
WITH published AS (
  SELECT version.rule_version,
    CASE WHEN package.status = 'paused' THEN '{}' ELSE version.enabled_platforms END AS platforms
  FROM strategy_package package
  JOIN package_version version USING (version_id)
  WHERE package.package_id = $1
)
UPDATE schedule_policy policy SET
  status = CASE WHEN status = 'draft' THEN 'pending' ELSE status END,
  next_run_at = CASE WHEN status = 'draft' THEN $2 ELSE next_run_at END,
  leasable_at = CASE WHEN status = 'draft' THEN $2 ELSE leasable_at END,
  rule_version = published.rule_version,
  enabled = platform = ANY (published.platforms)
FROM published
WHERE package_id = $1 AND status <> 'deleted' AND (
  status = 'draft'
  OR policy.rule_version <> published.rule_version
  OR enabled <> (platform = ANY (published.platforms))
)

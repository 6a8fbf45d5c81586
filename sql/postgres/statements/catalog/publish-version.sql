-- $1 package, $2 now, $3 actor. Its sources are already what the version holds.
WITH published AS (
  UPDATE package_version
  SET published_at = $2, published_by = $3,
    query_count = (SELECT count(*) FROM crawl_query WHERE package_id = $1 AND deleted_at IS NULL),
    account_count = (SELECT count(*) FROM subscription_account WHERE package_id = $1 AND deleted_at IS NULL)
  WHERE package_id = $1 AND published_at IS NULL
  RETURNING *
)
UPDATE strategy_package p
SET version_id = v.version_id, name = v.name, owner = v.owner, owner_user_id = v.owner_user_id,
  description = v.description, updated_at = $2, draft_revision = draft_revision + 1,
  is_kept_open = is_kept_open AND NOT EXISTS (
    SELECT FROM schedule_policy WHERE package_id = $1 AND status NOT IN ('completed', 'deleted')
  ),
  status = CASE p.status WHEN 'draft' THEN 'pending' ELSE p.status END
FROM published v
WHERE p.package_id = v.package_id

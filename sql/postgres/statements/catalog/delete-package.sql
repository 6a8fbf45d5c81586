-- $1 package, $2 now. Every row stays, so that figures and the audit log keep their names.
WITH queries AS (
  UPDATE crawl_query SET status = 'deleted', deleted_at = $2 WHERE package_id = $1 AND deleted_at IS NULL
),
accounts AS (
  UPDATE subscription_account SET status = 'deleted', deleted_at = $2 WHERE package_id = $1 AND deleted_at IS NULL
)
UPDATE strategy_package SET status = 'deleted', resumes_as = NULL, deleted_at = $2, updated_at = $2
WHERE package_id = $1

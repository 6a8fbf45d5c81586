SELECT package_id, name, owner, description, status, is_sample, version_id, created_at, updated_at, deleted_at
FROM strategy_package
WHERE package_id = ANY($1::text[])

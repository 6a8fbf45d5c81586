WITH created AS (
  INSERT INTO strategy_package (package_id, name, owner, owner_user_id, description, status, is_sample, created_at,
    updated_at)
  VALUES ($1, $2, $3, $4, $5, 'draft', $6, $7, $7)
  RETURNING *
)
INSERT INTO package_version (version_id, package_id, version_number, name, owner, owner_user_id, description, rules,
  rule_version, enabled_platforms, created_at)
SELECT $8, package_id, 1, name, owner, owner_user_id, description, $9::text::jsonb, '1', $10, created_at
FROM created

WITH created AS (
  INSERT INTO strategy_package (package_id, name, owner, description, status, is_sample, created_at, updated_at)
  VALUES ($1, $2, $3, $4, 'draft', $5, $6, $6)
  RETURNING *
)
INSERT INTO package_version (version_id, package_id, version_number, name, owner, description, rules, rule_version,
  enabled_platforms, created_at)
SELECT $7, package_id, 1, name, owner, description, $8::text::jsonb, '1', $9, created_at
FROM created

-- A draft starts as a copy of the published version.
INSERT INTO package_version (version_id, package_id, version_number, name, owner, owner_user_id, description, rules,
  rule_version, enabled_platforms, created_at)
SELECT $2, v.package_id, v.version_number + 1, v.name, v.owner, v.owner_user_id, v.description, v.rules, v.rule_version,
  v.enabled_platforms, $3
FROM strategy_package p
JOIN package_version v ON v.version_id = p.version_id
WHERE p.package_id = $1

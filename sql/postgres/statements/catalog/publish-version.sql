-- The rule version is the number of the version that last changed the rules.
WITH published AS (
  UPDATE package_version draft
  SET published_at = $2, published_by = $3, rule_version = coalesce(
    (
      SELECT live.rule_version
      FROM strategy_package p
      JOIN package_version live ON live.version_id = p.version_id
      WHERE p.package_id = draft.package_id AND live.rules = draft.rules
    ),
    draft.version_number::text
  )
  WHERE version_id = $1
  RETURNING *
)
UPDATE strategy_package p
SET version_id = v.version_id, name = v.name, owner = v.owner, description = v.description, updated_at = $2,
  status = CASE p.status WHEN 'draft' THEN 'pending' ELSE p.status END
FROM published v
WHERE p.package_id = v.package_id

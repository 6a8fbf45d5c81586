-- The rule version is the number of the version that last changed the rules. A package that was never published has
-- nothing live to protect, so it shows its draft's name at once. $9 holds what stored rules mean by the keys they lack.
WITH saved AS (
  UPDATE package_version draft
  SET name = $2, owner = $3, owner_user_id = $4, description = $5, rules = $6::text::jsonb, enabled_platforms = $7,
    restored_from_version_number = coalesce($8, restored_from_version_number),
    rule_version = coalesce(
      (
        SELECT live.rule_version
        FROM strategy_package p
        JOIN package_version live ON live.version_id = p.version_id
        WHERE p.package_id = $1 AND $9::text::jsonb || live.rules = $6::text::jsonb
      ),
      draft.version_number::text
    )
  WHERE package_id = $1 AND published_at IS NULL
)
UPDATE strategy_package SET name = $2, owner = $3, owner_user_id = $4, description = $5
WHERE package_id = $1 AND version_id IS NULL

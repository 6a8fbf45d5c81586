-- $1 package, $2 type, $3 platform, $4 key, $5 a source to leave out, $6 whether a source also counts as what it is
-- until the next publish.
SELECT source_id, label
FROM source
WHERE package_id = $1 AND source_type = $2 AND deleted_at IS NULL AND source_id IS DISTINCT FROM $5
  AND (
    ($6 AND platform = $3 AND source_key = $4)
    OR (
      NOT draft_removal AND coalesce(draft_changes ->> 'platform', platform) = $3
      AND coalesce(draft_source_key, source_key) = $4
    )
  )
LIMIT 1

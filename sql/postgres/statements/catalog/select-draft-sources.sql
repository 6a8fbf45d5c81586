-- What the next publish does to sources. $1 package, $2 the source after which the page starts, $3 limit; $4 kind of
-- change and $5 type of source may be null.
SELECT source_id, source_type, change, copied_from_source_id, replaces_source_id,
  CASE WHEN change <> 'added' THEN versioned_fields(s) END AS before,
  CASE WHEN change <> 'removed' THEN versioned_fields(s) || coalesce(draft_changes, '{}') END AS after
FROM source s
CROSS JOIN LATERAL (SELECT draft_change(s) AS change) pending
WHERE package_id = $1 AND source_id > $2 AND change = coalesce($4, change) AND source_type = coalesce($5, source_type)
ORDER BY source_id
LIMIT $3

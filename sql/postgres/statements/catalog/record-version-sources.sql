-- $1 package, $2 the new version's number. Stores how its sources differ from those of the version before.
INSERT INTO version_source (package_id, source_id, version_number, source_type, source_key, fields)
SELECT $1, source_id, $2, coalesce(live.source_type, was.source_type), coalesce(live.source_key, was.source_key),
  live.fields
FROM (
  SELECT source_id, source_type, source_key, versioned_fields(s) AS fields
  FROM source s
  WHERE package_id = $1 AND deleted_at IS NULL
) live
FULL JOIN sources_of_version($1, $2::int - 1) was USING (source_id)
WHERE live.fields IS DISTINCT FROM was.fields

-- One page of a list's sources after $3, as JSON text.
SELECT max(source_id) AS last_id, json_agg(page)::text AS sources
FROM (
  SELECT source_id, platform, source_key FROM source
  WHERE package_id = $1 AND source_type = $2 AND deleted_at IS NULL AND source_id > $3
  ORDER BY source_id
  LIMIT 10000
) AS page
HAVING count(*) > 0

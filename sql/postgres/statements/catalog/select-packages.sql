-- Newest first. $1 picks one package, $2 is the package after which the page starts; either may be null.
SELECT p.package_id, p.name, p.owner, p.description, p.status, p.is_sample, p.version_id, v.version_number,
  EXISTS (SELECT FROM package_version d WHERE d.package_id = p.package_id AND d.published_at IS NULL) AS has_draft,
  p.owner_user_id, p.attention_reasons, p.draft_revision, s.sports, s.platforms, s.query_count, s.account_count, s.categories, p.created_at, p.updated_at
FROM (
  SELECT * FROM strategy_package
  WHERE deleted_at IS NULL AND ($1::text IS NULL OR package_id = $1) AND ($2::text IS NULL OR package_id < $2)
  ORDER BY package_id DESC
  LIMIT $3
) p
LEFT JOIN package_version v ON v.version_id = p.version_id
CROSS JOIN LATERAL (
  SELECT count(*) FILTER (WHERE source_type = 'query') AS query_count,
    count(*) FILTER (WHERE source_type = 'account') AS account_count,
    coalesce(array_agg(DISTINCT category_l1 COLLATE "C"), '{}') AS categories, coalesce(array_agg(DISTINCT category_l3), '{}') AS sports, coalesce(array_agg(DISTINCT platform), '{}') AS platforms
  FROM source
  WHERE source.package_id = p.package_id AND source.deleted_at IS NULL
) s
ORDER BY p.package_id DESC

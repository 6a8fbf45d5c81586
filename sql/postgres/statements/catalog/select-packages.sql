-- Newest first. $1 picks one package, $2 is the package after which the page starts, $3 the limit. Then the filters:
-- $4 keyword, $5 status, $6 platform, $7 category, $8 and $9 the span of creation, $10 only those that need attention.
-- $11 is the keyword as a pattern. Any of them may be null.
SELECT p.package_id, p.name, p.owner, p.owner_user_id, p.description, p.status, p.attention_reasons, p.is_sample,
  p.version_id, v.version_number, p.draft_revision,
  EXISTS (SELECT FROM package_version d WHERE d.package_id = p.package_id AND d.published_at IS NULL) AS has_draft,
  s.query_count, s.account_count, s.categories, s.sports, s.platforms, p.created_at, p.updated_at
FROM (
  SELECT * FROM strategy_package p
  WHERE deleted_at IS NULL AND ($1::text IS NULL OR package_id = $1) AND ($2::text IS NULL OR package_id < $2)
    AND ($4::text IS NULL OR concat_ws(E'\n', name, owner, description) ~ $11 OR package_id = $4)
    AND ($5::text IS NULL OR status = $5)
    AND (($6::text IS NULL AND $7::text IS NULL) OR EXISTS (
      SELECT FROM source s
      WHERE s.package_id = p.package_id AND s.deleted_at IS NULL
        AND ($6 IS NULL OR s.platform = $6) AND ($7 IS NULL OR s.category_l1 = $7)
    ))
    AND ($8::timestamptz IS NULL OR created_at >= $8) AND ($9::timestamptz IS NULL OR created_at < $9)
    AND ($10::boolean IS NOT TRUE OR status = 'needs_attention')
  ORDER BY package_id DESC
  LIMIT $3
) p
LEFT JOIN package_version v ON v.version_id = p.version_id
CROSS JOIN LATERAL (
  SELECT coalesce(sum(size) FILTER (WHERE source_type = 'query'), 0)::bigint AS query_count,
    coalesce(sum(size) FILTER (WHERE source_type = 'account'), 0)::bigint AS account_count,
    coalesce(array_agg(DISTINCT category_l1 COLLATE "C"), '{}') AS categories,
    coalesce(array_agg(DISTINCT category_l3 COLLATE "C"), '{}') AS sports,
    coalesce(array_agg(DISTINCT platform), '{}') AS platforms
  -- Grouped first, because each DISTINCT above sorts all that it is given.
  FROM (
    SELECT source_type, category_l1, category_l3, platform, count(*) AS size FROM source
    WHERE source.package_id = p.package_id AND source.deleted_at IS NULL
    GROUP BY source_type, category_l1, category_l3, platform
  ) kinds
) s
ORDER BY p.package_id DESC

-- The checks that the sources fail, as they would be after publishing. $1 package; $2 platforms, $3 priorities and
-- $4 periods that are valid; $5 how many sources to name for each check.
WITH next AS MATERIALIZED (
  SELECT s.source_id, s.source_type, coalesce(s.draft_changes ->> 'platform', s.platform) AS platform,
    coalesce(s.draft_source_key, s.source_key) AS source_key, p.package_id, p.priority, p.schedule_period
  FROM source s
  LEFT JOIN schedule_policy p USING (source_id)
  WHERE s.package_id = $1 AND s.deleted_at IS NULL AND NOT s.draft_removal
),
failed (code, source_id) AS (
  SELECT 'SOURCE_WITHOUT_PACKAGE', source_id FROM next WHERE package_id IS DISTINCT FROM $1
  UNION ALL
  SELECT 'INVALID_PLATFORM', source_id FROM next WHERE platform <> ALL ($2::text[])
  UNION ALL
  SELECT 'INVALID_PRIORITY', source_id FROM next WHERE priority <> ALL ($3::text[])
  UNION ALL
  SELECT 'INVALID_SCHEDULE_PERIOD', source_id FROM next WHERE schedule_period <> ALL ($4::int[])
  UNION ALL
  SELECT 'DUPLICATE_SOURCE', unnest(array_agg(source_id)) FROM next
  GROUP BY source_type, platform, source_key HAVING count(*) > 1
)
SELECT code, count(*) AS source_count, (array_agg(source_id ORDER BY source_id))[1:$5::int] AS source_ids
FROM failed
GROUP BY code
UNION ALL
SELECT 'PACKAGE_HAS_NO_SOURCES', 0, '{}' WHERE NOT EXISTS (SELECT FROM next)
ORDER BY code

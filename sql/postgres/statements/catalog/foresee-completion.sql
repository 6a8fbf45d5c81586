-- The packages among $1 that a change would leave without a recurring source, and when each would be completed.
-- The change deletes the sources $2, makes one-offs of $3, and adds sources with the periods $4. $5 says whether it
-- leaves the draft `published` or `discarded`, and is null otherwise.
WITH remaining AS (
  SELECT package_id,
    CASE WHEN source_id IN (SELECT unnest($3::text[])) THEN 0 ELSE schedule_period END AS schedule_period,
    -- A replacement runs again.
    policy.status = 'completed' AND ($5::text = 'published' AND draft_change(s) = 'replaced') IS NOT TRUE AS is_done
  FROM source s
  JOIN schedule_policy policy USING (package_id, source_id)
  WHERE package_id = ANY ($1::text[]) AND s.deleted_at IS NULL
    AND NOT EXISTS (SELECT FROM unnest($2::text[]) AS deleted (id) WHERE id = s.source_id)
    AND CASE $5 WHEN 'published' THEN NOT s.draft_removal WHEN 'discarded' THEN s.status <> 'draft' ELSE true END
  UNION ALL
  SELECT package_id, schedule_period, false FROM unnest($1::text[]) AS package_id, unnest($4::int[]) AS schedule_period
)
SELECT package_id, name, CASE WHEN bool_and(is_done) THEN 'at_once' ELSE 'after_last_runs' END AS completion
FROM strategy_package package
JOIN remaining USING (package_id)
WHERE package.status <> 'completed' AND (package.status <> 'draft' OR $5 = 'published')
GROUP BY package.package_id
HAVING max(schedule_period) = 0 AND NOT (is_kept_open AND bool_and(is_done))
ORDER BY package_id

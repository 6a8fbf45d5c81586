-- Undeleted sources of type $1, in the order of creation, after the id $2; at most $3. The other parameters are
-- filters, which null turns off. $7 is the keyword $6 as a Query's key, and $17 as a pattern.
SELECT source.source_id, source.source_type, source.package_id
FROM source
-- The LIMIT keeps this a look-up by key, also after an import that the planner knows nothing of.
CROSS JOIN LATERAL (
  SELECT status, priority, schedule_period FROM schedule_policy WHERE source_id = source.source_id LIMIT 1
) policy
WHERE source.source_type = $1 AND source.source_id > $2
  AND source.deleted_at IS NULL AND policy.status <> 'deleted'
  AND ($4::text IS NULL OR source.package_id = $4)
  AND ($5::text[] IS NULL OR source.source_id = ANY ($5))
  AND (
    $6::text IS NULL OR source.source_id = $6
    OR source.label ~ $17 OR source.account_url ~ $17
    OR (source.source_type = 'query' AND strpos(source.source_key, nullif($7::text, '')) > 0)
  )
  AND ($8::text IS NULL OR source.platform = $8)
  AND ($9::text IS NULL OR source.category_l1 = $9)
  AND ($10::text IS NULL OR source.category_l2 = $10)
  AND ($11::text IS NULL OR source.category_l3 = $11)
  AND ($12::timestamptz IS NULL OR source.created_at >= $12)
  AND ($13::timestamptz IS NULL OR source.created_at < $13)
  AND ($14::text IS NULL OR policy.status = $14)
  AND ($15::text IS NULL OR policy.priority = $15)
  AND ($16::int IS NULL OR policy.schedule_period = $16)
ORDER BY source.source_id
LIMIT $3

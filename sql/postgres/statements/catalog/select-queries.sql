-- In the order of import. $2 is the Query after which the page starts; $3, if not null, picks some by id.
SELECT 'query' AS source_type, q.query_id AS source_id, q.query_id, q.package_id, q.query_text, q.origin, q.platform,
  q.category_l1, q.category_l2, q.category_l3, q.created_at,
  s.priority, s.schedule_period, s.status, s.next_run_at, s.consecutive_low_yield_runs,
  s.is_period_locked, s.paused_reason,
  q.copied_from_source_id, q.replaces_source_id, q.draft_changes, q.draft_removal
FROM crawl_query q
JOIN schedule_policy s ON s.source_id = q.query_id
WHERE ($1::text IS NULL OR q.package_id = $1) AND q.deleted_at IS NULL AND q.query_id > $2 AND ($3::text[] IS NULL OR q.query_id = ANY ($3))
ORDER BY q.query_id
LIMIT $4

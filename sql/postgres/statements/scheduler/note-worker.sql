-- $1 worker, $2 and $3 the kinds of task that it asks for, a column each, $4 now.
INSERT INTO worker_lane (worker_id, platform, source_type, last_seen_at)
SELECT $1, platform, source_type, $4
FROM unnest($2::text[], $3::text[]) AS wanted (platform, source_type)
ON CONFLICT (worker_id, platform, source_type) DO UPDATE SET last_seen_at = excluded.last_seen_at

-- $1 worker, $2 platforms, $3 source types, $4 now.
INSERT INTO worker_lane (worker_id, platform, source_type, last_seen_at)
SELECT $1, platform, source_type, $4
FROM unnest($2::text[]) AS platform
CROSS JOIN unnest($3::text[]) AS source_type
ON CONFLICT (worker_id, platform, source_type) DO UPDATE SET last_seen_at = excluded.last_seen_at

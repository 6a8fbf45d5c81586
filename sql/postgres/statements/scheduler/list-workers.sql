-- $1 limit. A worker serves what it asked for in the day before it was last seen.
WITH lane AS (
  SELECT *, max(last_seen_at) OVER (PARTITION BY worker_id) AS latest FROM worker_lane
),
held AS (
  SELECT worker_id, count(*) AS task_count FROM run_lease WHERE outcome IS NULL GROUP BY worker_id
)
SELECT worker_id, latest AS last_seen_at,
  array_agg(DISTINCT platform ORDER BY platform) AS platforms,
  array_agg(DISTINCT source_type ORDER BY source_type) AS source_types,
  coalesce(held.task_count, 0) AS running_task_count
FROM lane LEFT JOIN held USING (worker_id)
WHERE last_seen_at > latest - interval '24 hours'
GROUP BY worker_id, latest, held.task_count
ORDER BY latest DESC, worker_id
LIMIT $1

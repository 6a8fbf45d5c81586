-- $1 how many of a package's last tasks to look at.
SELECT
  p.package_id, p.status, p.attention_reasons, (v.rules ->> 'min_ingest_rate')::float8 AS min_ingest_rate,
  (SELECT l.leased_at FROM run_lease l
   WHERE l.attempt = 1 AND l.task_id = (
     SELECT task_id FROM task
     WHERE package_id = p.package_id AND status IN ('succeeded', 'failed') ORDER BY closed_at, task_id LIMIT 1
   )) AS first_leased_at,
  (SELECT count(*) FILTER (WHERE status = 'failed') FROM (
     SELECT status FROM task
     WHERE package_id = p.package_id AND status IN ('succeeded', 'failed') ORDER BY closed_at DESC, task_id DESC LIMIT $1
   ) AS recent) AS recent_failures
FROM strategy_package p
JOIN package_version v USING (version_id)
WHERE p.status IN ('pending', 'running', 'needs_attention')
  AND p.package_id NOT IN (SELECT package_id FROM open_history)

-- The tasks of some sources that closed before a time, and that nothing needs any more.
SELECT old.task_id
FROM unnest($sourceIds::text[]) AS chosen (id)
CROSS JOIN LATERAL (
  SELECT scheduled_at FROM task WHERE source_id = chosen.id ORDER BY scheduled_at DESC OFFSET $keptOfEach - 1 LIMIT 1
) oldest_kept
CROSS JOIN LATERAL (
  SELECT task_id FROM task
  WHERE source_id = chosen.id AND scheduled_at < least(oldest_kept.scheduled_at, $before) AND closed_at < $before
    -- The next task looks back to these.
    AND task_id <> ALL (ARRAY(
      SELECT task_id FROM task success WHERE source_id = chosen.id AND status = 'succeeded' AND NOT is_silent
      ORDER BY scheduled_at DESC LIMIT 2
    ))
    -- "Needs attention" counts from a package's first task.
    AND task_id IS DISTINCT FROM (
      SELECT task_id FROM task earliest WHERE package_id = task.package_id AND status IN ('succeeded', 'failed')
      ORDER BY closed_at, task_id LIMIT 1
    )
    AND (
      SELECT true FROM run_lease lease
      WHERE lease.task_id = task.task_id AND (
        outcome IS NULL
        OR (SELECT true FROM held_report WHERE run_id = lease.run_id AND status <> 'undone' LIMIT 1)
        -- Its copy is not up to date yet.
        OR run_id IN (SELECT unnest(keys) FROM mirror_queue WHERE mirror = 'lease')
      )
      LIMIT 1
    ) IS NULL
  LIMIT $limit
) old
LIMIT $limit

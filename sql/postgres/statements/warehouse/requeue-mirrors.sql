INSERT INTO mirror_queue (mirror, keys)
SELECT mirror, array_agg(key)
FROM (
  SELECT mirror, key, (row_number() OVER (PARTITION BY mirror) - 1) / 1000 AS chunk
  FROM (
    SELECT 'package' AS mirror, package_id COLLATE "C" AS key FROM strategy_package
    UNION ALL SELECT 'source', source_id COLLATE "C" FROM schedule_policy
    UNION ALL SELECT 'frequency_event', frequency_event_id COLLATE "C" FROM frequency_event
    UNION ALL SELECT 'sealed_day', sealed_day_id(package_id, business_day) COLLATE "C" FROM sealed_day
    UNION ALL SELECT 'day_revision', revision_number::text COLLATE "C" FROM day_revision
    UNION ALL SELECT 'direction', direction_id COLLATE "C" FROM legacy_direction
  ) AS mirrored
) AS numbered
GROUP BY mirror, chunk

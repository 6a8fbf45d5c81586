-- The daily change in the number of a package's published, unpaused sources, for each pair of periods: the one that
-- the operator set, and the one in force. Days count from 0. Sources that existed before the range are added on day 0.
WITH life AS (
  SELECT policy.source_id, policy.platform, policy.schedule_period, policy.starts_paused, version.published_at,
    least(policy.deleted_at, $end::timestamptz) AS ended_at,
    coalesce((
      SELECT old_schedule_period FROM frequency_event WHERE source_id = policy.source_id
      ORDER BY created_at, frequency_event_id LIMIT 1
    ), policy.schedule_period) AS first_period
  FROM source
  JOIN package_version version USING (version_id)
  CROSS JOIN LATERAL (
    SELECT source_id, platform, schedule_period, starts_paused, deleted_at FROM schedule_policy
    WHERE source_id = source.source_id LIMIT 1
  ) policy
  WHERE source.package_id = $packageId AND version.published_at < $end::timestamptz
    AND coalesce(policy.deleted_at, 'infinity') > $start::timestamptz
),
-- The changes to a source that were not made by the ladder. Null means no change.
act AS (
  SELECT source_id, platform, schedule_period, ended_at, published_at AS at, '' COLLATE "C" AS id,
    starts_paused AS is_paused, first_period AS set_period
  FROM life
  UNION ALL
  SELECT source_id, NULL, NULL, NULL, created_at, audit_id, action <> 'source.resume', NULL
  FROM operation_audit
  WHERE package_id = $packageId AND action IN ('source.pause', 'source.auto_pause', 'source.resume')
    AND created_at < $end::timestamptz
  UNION ALL
  SELECT source_id, NULL, NULL, NULL, created_at, frequency_event_id, NULL, new_schedule_period
  FROM frequency_event
  WHERE package_id = $packageId AND reason_code = 'MANUAL' AND created_at < $end::timestamptz
),
state AS (
  SELECT source_id, first_value(platform) OVER so_far AS platform,
    first_value(schedule_period) OVER so_far AS present_period, greatest(at, $start::timestamptz) AS since,
    least(lead(at) OVER so_far, first_value(ended_at) OVER so_far) AS until,
    array_agg(is_paused) FILTER (WHERE is_paused IS NOT NULL) OVER so_far AS pauses,
    array_agg(set_period) FILTER (WHERE set_period IS NOT NULL) OVER so_far AS set_periods
  FROM act
  WINDOW so_far AS (PARTITION BY source_id ORDER BY at, id ROWS UNBOUNDED PRECEDING)
),
span AS MATERIALIZED (
  SELECT source_id, platform, present_period, since, until, set_periods[cardinality(set_periods)] AS set_period
  FROM state
  WHERE platform IS NOT NULL AND since < until AND NOT pauses[cardinality(pauses)]
),
step AS (
  SELECT platform, set_period, edge.at, edge.growth, NULL::int AS old_period,
    coalesce((
      SELECT old_schedule_period FROM frequency_event WHERE source_id = span.source_id AND created_at >= edge.at
      ORDER BY created_at, frequency_event_id LIMIT 1
    ), present_period) AS period
  FROM span
  CROSS JOIN LATERAL (VALUES (since, 1), (until, -1)) AS edge (at, growth)
  WHERE edge.at < $end::timestamptz
  UNION ALL
  SELECT platform, set_period, event.created_at, 1, event.old_schedule_period, event.new_schedule_period
  FROM span
  CROSS JOIN LATERAL (
    SELECT created_at, old_schedule_period, new_schedule_period FROM frequency_event
    WHERE source_id = span.source_id AND created_at >= since AND created_at < until OFFSET 0
  ) event
),
daily AS (
  SELECT platform, date_bin('1 day', at, $start::timestamptz) AS day_start, set_period, old_period, period,
    sum(growth) AS growth
  FROM step
  WHERE set_period > 0
  GROUP BY 1, 2, 3, 4, 5
)
SELECT platform, date_part('epoch', day_start - $start::timestamptz) / 86400 AS day, set_period, moved.period,
  sum(moved.growth) AS growth
FROM daily
CROSS JOIN LATERAL (VALUES (period, growth), (old_period, -growth)) AS moved (period, growth)
WHERE moved.period > 0
GROUP BY 1, 2, 3, 4

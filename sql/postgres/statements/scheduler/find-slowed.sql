-- The sources that the runs slowed, counting only what was neither reverted nor followed by a change by hand.
WITH move AS (
  SELECT source_id, frequency_event_id, created_at, reason_code = 'LOW_YIELD' AS is_slower
  FROM frequency_event event
  WHERE source_id = ANY ($sourceIds::text[]) AND NOT is_reverted
    AND (reason_code = 'HIGH_YIELD' OR reason_code = 'LOW_YIELD' AND run_id IN (SELECT unnest($runIds::text[])))
    AND NOT EXISTS (
      SELECT FROM frequency_event manual
      WHERE manual.source_id = event.source_id AND manual.reason_code = 'MANUAL'
        AND (manual.created_at, manual.frequency_event_id) > (event.created_at, event.frequency_event_id)
    )
),
slowed AS (
  SELECT source_id, json_agg(
    json_build_object('event_id', frequency_event_id, 'is_slower', is_slower) ORDER BY created_at, frequency_event_id
  ) AS moves
  FROM move
  GROUP BY source_id
  HAVING bool_or(is_slower)
)
SELECT policy.package_id, policy.source_type, policy.source_id, policy.platform, policy.rule_version,
  policy.schedule_period AS old_schedule_period, policy.next_run_at, policy.open_task_id,
  slowed.moves,
  (SELECT max(scheduled_at) FROM task WHERE source_id = policy.source_id) AS last_scheduled_at,
  (SELECT label FROM source WHERE source_id = policy.source_id LIMIT 1) AS source_label,
  -- The streak is the source's latest judged tasks, and loses those of the runs.
  policy.consecutive_low_yield_runs - (
    SELECT count(DISTINCT task_id) FILTER (WHERE run_id IN (SELECT unnest($runIds::text[])))::int
    FROM (
      SELECT task_id FROM task WHERE source_id = policy.source_id AND schedule_period_after IS NOT NULL
      ORDER BY scheduled_at DESC LIMIT policy.consecutive_low_yield_runs
    ) streak
    JOIN run_lease USING (task_id)
  ) AS consecutive_low_yield_runs
FROM slowed
JOIN schedule_policy policy USING (source_id)
WHERE policy.status IN ('pending', 'active', 'paused') AND NOT policy.is_period_locked

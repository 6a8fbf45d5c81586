-- The schedules that a publish would start and stop, as cohorts. The package is not paused, and its draft enables
-- these platforms. A resumed cohort's anchor is the run that was planned when its platform was switched off.
WITH changed AS MATERIALIZED (
  SELECT source_id, draft_change(s) AS change, coalesce(draft_changes ->> 'platform', platform) AS platform
  FROM source s
  WHERE package_id = $packageId AND draft_change(s) IN ('added', 'replaced', 'removed')
),
scheduled AS (
  SELECT policy.*, open_task.scheduled_at AS started_for,
    policy.platform = ANY ($platforms::text[]) AND source_id NOT IN (SELECT source_id FROM changed) AS will_run
  FROM schedule_policy policy
  LEFT JOIN LATERAL (
    SELECT scheduled_at FROM task WHERE policy.open_task_id IS NOT NULL AND task_id = policy.open_task_id LIMIT 1
  ) open_task ON true
  WHERE policy.package_id = $packageId AND policy.status IN ('pending', 'active')
),
effect AS (
  SELECT platform, CASE WHEN will_run THEN 'added' ELSE 'removed' END AS part, schedule_period,
    open_task_id IS NOT NULL AS is_started, held_at,
    open_task_id IS NULL AND will_run AND status = 'active' AS is_resumed,
    CASE
      WHEN open_task_id IS NOT NULL THEN started_for
      WHEN will_run AND status = 'active' THEN next_run_at
      ELSE leasable_at
    END AS anchor
  FROM scheduled
  WHERE will_run <> enabled
  UNION ALL
  -- A successor keeps the period of the source that it replaces, and an operator's pause.
  SELECT changed.platform, 'added', policy.schedule_period, false, NULL, false, $now::timestamptz
  FROM changed
  CROSS JOIN LATERAL (SELECT * FROM schedule_policy WHERE source_id = changed.source_id LIMIT 1) policy
  WHERE changed.platform = ANY ($platforms::text[]) AND CASE changed.change
    WHEN 'added' THEN NOT policy.starts_paused
    WHEN 'replaced' THEN policy.status <> 'paused' OR policy.paused_reason IS NOT NULL
  END
)
SELECT platform, part, is_resumed, $heldAt AS held_at, $cohortColumns
FROM effect
WHERE anchor IS NOT NULL
GROUP BY platform, part, is_resumed, anchor <= held_at, $cohortKey

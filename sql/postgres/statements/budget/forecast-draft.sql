-- $1 now, $2 the start of today, $3 a package that is not paused, $4 the platforms that its draft enables.
-- The schedules that a publish would start and stop, as scheduler/publish.sql does it, grouped as in forecast-due.sql.
WITH changed AS MATERIALIZED (
  SELECT source_id, draft_change(s) AS change, coalesce(draft_changes ->> 'platform', platform) AS platform
  FROM source s
  WHERE package_id = $3 AND draft_change(s) IN ('added', 'replaced', 'removed')
),
scheduled AS (
  SELECT policy.*, open_task.scheduled_at AS started_for,
    policy.platform = ANY ($4::text[]) AND source_id NOT IN (SELECT source_id FROM changed) AS will_run
  FROM schedule_policy policy
  LEFT JOIN LATERAL (
    SELECT scheduled_at FROM task WHERE policy.open_task_id IS NOT NULL AND task_id = policy.open_task_id LIMIT 1
  ) open_task ON true
  WHERE policy.package_id = $3 AND policy.status IN ('pending', 'active')
),
effect AS (
  SELECT platform, CASE WHEN will_run THEN 'added' ELSE 'removed' END AS part, schedule_period,
    open_task_id IS NOT NULL AS is_started,
    CASE
      WHEN open_task_id IS NOT NULL THEN started_for
      WHEN will_run AND status = 'active' THEN resumed_run_at(next_run_at, schedule_period, true, held_at, false, $1)
      ELSE leasable_at
    END AS anchor
  FROM scheduled
  WHERE will_run <> enabled
  UNION ALL
  -- A successor keeps the period of the source that it replaces, and an operator's pause.
  SELECT changed.platform, 'added', policy.schedule_period, false, $1
  FROM changed
  CROSS JOIN LATERAL (SELECT * FROM schedule_policy WHERE source_id = changed.source_id LIMIT 1) policy
  WHERE changed.platform = ANY ($4::text[]) AND CASE changed.change
    WHEN 'added' THEN NOT policy.starts_paused
    WHEN 'replaced' THEN policy.status <> 'paused' OR policy.paused_reason IS NOT NULL
  END
)
SELECT platform, part, schedule_period, is_started, min(anchor) AS anchor, count(*) AS source_count
FROM effect
WHERE anchor IS NOT NULL
GROUP BY 1, 2, 3, 4, floor(date_part('epoch', anchor - $2) / 86400), floor(date_part('epoch', $1 - anchor) / 86400)

-- What an operator's change makes of the sources $1, at the time $2; only those that it changes. $3 priority,
-- $4 period, $5 whether that is locked, $6 `paused` or `active`: null leaves each as it is. $7 whether to catch up.
WITH wanted AS (
  SELECT policy.*, latest.task_id, latest.scheduled_at,
    coalesce($3::text, priority) AS new_priority,
    coalesce($4::int, schedule_period) AS new_period,
    coalesce($5::boolean, is_period_locked) AS new_lock,
    CASE
      WHEN status = 'draft' THEN status
      WHEN $6::text = 'paused' THEN 'paused'
      WHEN $6 = 'active' AND status = 'paused' THEN CASE WHEN latest.task_id IS NULL THEN 'pending' ELSE 'active' END
      -- Only a one-off stays in error.
      WHEN status = 'error' AND $4 > 0 THEN 'active'
      ELSE status
    END AS new_status
  FROM unnest($1::text[]) AS chosen (id)
  -- The LIMIT keeps this a look-up by key, whatever the planner believes of the table's size.
  CROSS JOIN LATERAL (SELECT * FROM schedule_policy WHERE source_id = chosen.id LIMIT 1) policy
  LEFT JOIN LATERAL (
    SELECT task_id, scheduled_at FROM task WHERE source_id = policy.source_id ORDER BY scheduled_at DESC, task_id DESC LIMIT 1
  ) latest ON true
  WHERE status NOT IN ('completed', 'deleted')
),
retimed AS (
  SELECT *,
    CASE
      WHEN new_period = schedule_period OR status = 'draft' THEN next_run_at
      WHEN open_task_id IS NOT NULL THEN next_slot(scheduled_at, new_period, $2)
      WHEN next_run_at <= $2 THEN next_run_at
      WHEN new_period = 0 THEN $2
      ELSE next_slot(coalesce(scheduled_at, $2), new_period, $2)
    END AS planned
  FROM wanted
  WHERE (new_priority, new_period, new_lock, new_status) <> (priority, schedule_period, is_period_locked, status)
)
SELECT source_id, package_id, task_id,
  json_build_object(
    'status', status, 'priority', priority, 'schedule_period', schedule_period, 'is_period_locked', is_period_locked
  ) AS before,
  json_build_object(
    'status', new_status, 'priority', new_priority, 'schedule_period', new_period, 'is_period_locked', new_lock
  ) AS after,
  next_run_at AS next_run_before,
  CASE
    WHEN status = 'paused' AND new_status <> 'paused' AND open_task_id IS NULL
      THEN resumed_run_at(planned, new_period, task_id IS NOT NULL, held_at, $7, $2)
    ELSE planned
  END AS next_run_after
FROM retimed

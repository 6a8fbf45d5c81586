-- $1 now, $2 the start of today, $3 whether samples are wanted, $4 the package to keep apart (or null).
-- Schedules that fall on the same days make one row: those of one period whose anchors share a business day and lie
-- on the same side of the present time of day.
WITH live AS (
  SELECT platform, package_id, schedule_period, open_task_id IS NOT NULL AS is_started,
    CASE WHEN open_task_id IS NULL THEN leasable_at ELSE (SELECT scheduled_at FROM task WHERE task_id = open_task_id) END
      AS anchor
  FROM schedule_policy
  WHERE enabled AND status IN ('pending', 'active') AND is_sample = $3
  -- Keeps the anchor from being looked up again for each use.
  OFFSET 0
)
SELECT platform, CASE WHEN package_id = $4 THEN 'package' ELSE 'other' END AS part, schedule_period, is_started,
  min(anchor) AS anchor, count(*) AS source_count
FROM live
WHERE anchor IS NOT NULL
GROUP BY 1, 2, 3, 4, floor(date_part('epoch', anchor - $2) / 86400), floor(date_part('epoch', $1 - anchor) / 86400)

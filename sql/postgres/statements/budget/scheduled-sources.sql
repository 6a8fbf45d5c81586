-- The recurring sources of package $1 that run or are paused. One that the draft removes or replaces is on its way out.
-- Grouped, because a few long rows are read much faster than one for each source.
SELECT schedule_period, policy.status <> 'paused' AS is_running, json_agg(policy.source_id) AS source_ids
FROM schedule_policy policy
WHERE package_id = $1 AND schedule_period > 0
  AND (status = 'paused' OR (enabled AND status IN ('pending', 'active')))
  AND source_id NOT IN (
    SELECT source_id FROM source
    WHERE package_id = $1 AND (draft_removal OR draft_changes IS NOT NULL) AND draft_change(source) IN ('removed', 'replaced')
  )
GROUP BY 1, 2

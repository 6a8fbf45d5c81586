-- A package whose sources were all deleted is not completed: it can still take new ones.
UPDATE strategy_package p
SET status = 'completed', attention_reasons = '{}', resumes_as = NULL, updated_at = $2
WHERE package_id = ANY ($1)
  AND status IN ('pending', 'running', 'needs_attention', 'paused') AND NOT is_kept_open
  AND EXISTS (SELECT FROM schedule_policy s WHERE s.package_id = p.package_id AND s.status = 'completed')
  AND NOT EXISTS (
    SELECT FROM schedule_policy s WHERE s.package_id = p.package_id AND s.status NOT IN ('completed', 'deleted')
  )

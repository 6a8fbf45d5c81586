-- Whether it needs attention is worked out afresh once it runs again.
UPDATE strategy_package
SET status = 'paused', resumes_as = CASE status WHEN 'pending' THEN 'pending' ELSE 'running' END,
  attention_reasons = '{}', updated_at = $2
WHERE package_id = $1

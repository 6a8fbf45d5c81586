SELECT platform, error_code, count() AS runs, max(started_at) AS latest
FROM task_run
WHERE business_day >= today() - 6 AND status = 'failed'
  AND package_id IN (SELECT package_id FROM strategy_package WHERE deleted_at IS NULL)
GROUP BY ALL
ORDER BY runs DESC

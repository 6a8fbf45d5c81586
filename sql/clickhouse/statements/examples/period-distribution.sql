SELECT schedule_period, countIf(source_type = 'query') AS queries, countIf(source_type = 'account') AS accounts
FROM source
WHERE status NOT IN ('draft', 'deleted')
  AND package_id IN (SELECT package_id FROM strategy_package WHERE deleted_at IS NULL)
GROUP BY schedule_period
ORDER BY schedule_period

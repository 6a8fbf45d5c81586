SELECT stage_order, stage, rule_id, rule_version, reason_code, count() AS rejections
FROM processing_result
WHERE business_day >= today() - 6 AND result = 'reject'
  AND package_id IN (SELECT package_id FROM strategy_package WHERE deleted_at IS NULL)
GROUP BY ALL
ORDER BY stage_order, rejections DESC

SELECT stage_order, stage, rule_id, rule_version, reason_code, count() AS rejections
FROM processing_result
WHERE business_day >= today() - 6 AND result = 'reject'
GROUP BY ALL
ORDER BY stage_order, rejections DESC

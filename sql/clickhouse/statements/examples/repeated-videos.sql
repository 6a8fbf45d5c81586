SELECT asset_key, any(original_url) AS url, count() AS writes, uniqExact(source_id) AS sources
FROM asset_attribution
WHERE business_day >= today() - 6
  AND package_id IN (SELECT package_id FROM strategy_package WHERE deleted_at IS NULL)
GROUP BY asset_key
HAVING writes > 1
ORDER BY writes DESC
LIMIT 100

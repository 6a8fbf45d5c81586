SELECT category_l1, category_l2, category_l3, sum(ingested_count) AS ingested
FROM source_daily
JOIN source USING (package_id, source_id)
WHERE business_day >= today() - 6
  AND package_id IN (SELECT package_id FROM strategy_package WHERE deleted_at IS NULL)
GROUP BY ALL
ORDER BY ingested DESC

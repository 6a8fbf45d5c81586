SELECT category_l1, category_l2, category_l3, sum(ingested_count) AS ingested
FROM source_daily
JOIN source USING (source_id)
WHERE business_day >= today() - 6
GROUP BY ALL
ORDER BY ingested DESC

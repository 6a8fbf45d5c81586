SELECT source_id, label, sum(candidate_count) AS fetched, sum(ingested_count) AS ingested
FROM source_daily
JOIN source USING (package_id, source_id)
WHERE business_day >= today() - 6
  AND package_id IN (SELECT package_id FROM strategy_package WHERE deleted_at IS NULL)
GROUP BY ALL
ORDER BY ingested DESC
LIMIT 50

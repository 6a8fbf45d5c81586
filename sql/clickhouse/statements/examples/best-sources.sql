SELECT source_id, label, sum(candidate_count) AS fetched, sum(ingested_count) AS ingested
FROM source_daily
JOIN source USING (source_id)
WHERE business_day >= today() - 6
GROUP BY ALL
ORDER BY ingested DESC
LIMIT 50

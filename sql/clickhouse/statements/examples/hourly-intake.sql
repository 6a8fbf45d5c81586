SELECT toStartOfHour(bucket) AS hour, sum(candidate_count) AS fetched, sum(ingested_count) AS ingested
FROM package_15min
WHERE business_day >= yesterday()
  AND package_id IN (SELECT package_id FROM strategy_package WHERE deleted_at IS NULL)
GROUP BY hour
ORDER BY hour

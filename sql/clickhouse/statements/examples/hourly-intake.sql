SELECT toStartOfHour(bucket) AS hour, sum(candidate_count) AS fetched, sum(ingested_count) AS ingested
FROM package_15min
WHERE business_day >= yesterday()
GROUP BY hour
ORDER BY hour

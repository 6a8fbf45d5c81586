SELECT source_id, label, schedule_period, sum(run_count) AS runs, sum(candidate_count) AS fetched
FROM source_daily
JOIN source USING (package_id, source_id)
WHERE business_day >= today() - 29 AND deleted_at IS NULL
  AND package_id IN (SELECT package_id FROM strategy_package WHERE deleted_at IS NULL)
GROUP BY ALL
HAVING sum(ingested_count) = 0
ORDER BY runs DESC

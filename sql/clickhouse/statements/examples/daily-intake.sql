SELECT business_day, name AS package, is_sample, candidate_count, ingested_count, ingest_rate
FROM package_daily
JOIN strategy_package USING (package_id)
WHERE business_day >= today() - 6 AND deleted_at IS NULL
ORDER BY business_day, package

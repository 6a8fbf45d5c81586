SELECT business_day, name AS package, ingested_count_before, ingested_count_after, reason, actor
FROM day_revision
JOIN strategy_package USING (package_id)
WHERE deleted_at IS NULL
ORDER BY revision_number DESC
LIMIT 100

INSERT INTO touched_bucket (package_id, business_day, bucket, source_id, version)
SELECT DISTINCT package_id, toDate(started_at), toStartOfFifteenMinutes(started_at), source_id, {version: UInt64}
FROM report
WHERE run_id IN (SELECT run_id FROM fold_run WHERE version > {watermark: UInt64})

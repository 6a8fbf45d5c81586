-- Newest first, after revision $1. Any filter may be null. $7 is a keyword's pattern.
SELECT r.*, p.name AS package_name, p.is_sample
FROM day_revision r
JOIN strategy_package p USING (package_id)
WHERE ($1::bigint IS NULL OR r.revision_number < $1)
  AND ($2::text IS NULL OR r.package_id = $2)
  AND ($3::text IS NULL OR r.business_day >= $3::date)
  AND ($4::text IS NULL OR r.business_day <= $4::date)
  AND ($5::text IS NULL OR r.cause = $5)
  AND ($6::text IS NULL OR r.batch_id = $6)
  AND ($7::text IS NULL OR concat_ws(E'\n', r.reason, r.actor, p.name, r.run_ids) ~ $7)
ORDER BY r.revision_number DESC
LIMIT $8

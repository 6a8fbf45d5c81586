-- $1 package, $2 and $3 first and last day, $4 cause, $5 batch, $6 the revision before the page: each may be null. $7 limit.
SELECT r.*, p.name AS package_name
FROM day_revision r
LEFT JOIN strategy_package p USING (package_id)
WHERE ($1::text IS NULL OR r.package_id = $1)
  AND ($2::text IS NULL OR r.business_day >= $2::text::date)
  AND ($3::text IS NULL OR r.business_day <= $3::text::date)
  AND ($4::text IS NULL OR r.cause = $4)
  AND ($5::text IS NULL OR r.batch_id = $5)
  AND ($6::bigint IS NULL OR r.revision_number < $6)
ORDER BY r.revision_number DESC
LIMIT $7

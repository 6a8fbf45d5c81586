-- $1 package, $2 first day, $3 last day. A day that was sealed at zero and never revised has no row.
SELECT business_day, sealed.counts, revised.business_day IS NOT NULL AS is_revised
FROM (
  SELECT business_day, counts FROM sealed_day
  WHERE package_id = $1 AND business_day BETWEEN $2::text::date AND $3::text::date
) AS sealed
FULL JOIN (
  SELECT DISTINCT business_day FROM day_revision
  WHERE package_id = $1 AND business_day BETWEEN $2::text::date AND $3::text::date
) AS revised USING (business_day)

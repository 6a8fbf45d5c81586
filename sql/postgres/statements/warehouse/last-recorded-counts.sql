-- $1 package ids and $2 business days, pairwise. What each sealed day last stood at; null if it has always been empty.
SELECT coalesce(
  (SELECT after FROM day_revision r
   WHERE r.package_id = day.package_id AND r.business_day = day.business_day
   ORDER BY revision_number DESC LIMIT 1),
  (SELECT counts FROM sealed_day s WHERE s.package_id = day.package_id AND s.business_day = day.business_day)
) AS counts
FROM unnest($1::text[], $2::text[]::date[]) WITH ORDINALITY AS day (package_id, business_day, number)
ORDER BY number

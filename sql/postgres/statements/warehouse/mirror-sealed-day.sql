SELECT sealed_day_id(package_id, business_day) AS sealed_day_id, package_id, business_day, counts::text AS counts, sealed_at
FROM sealed_day
WHERE sealed_day_id(package_id, business_day) = ANY($1::text[])

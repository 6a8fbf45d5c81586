-- What a queue's filter means, for lists, summaries and bulk actions alike. A null condition matches everything.
SELECT h.* FROM held_report h
WHERE queue = $1
  AND ($2::text IS NULL OR status = $2)
  AND ($3::text IS NULL OR reason_code = $3)
  AND ($4::text IS NULL OR batch_id = $4)
  AND ($5::text IS NULL OR run_id = $5)
  AND ($6::text IS NULL OR package_id = $6)
  AND ($7::text IS NULL OR source_id = $7)
  AND ($8::text IS NULL OR EXISTS (SELECT FROM source s WHERE s.source_id = h.source_id AND s.platform = $8))
  AND ($9::text IS NULL OR concat_ws(E'\n', run_id, package_id, source_id, detail) ~ $9)
  AND ($10::timestamptz IS NULL OR received_at >= $10)
  AND ($11::timestamptz IS NULL OR received_at < $11)

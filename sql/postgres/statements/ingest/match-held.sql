-- What a queue's filter means, for lists, summaries and bulk actions alike. A null condition matches everything.
SELECT * FROM (
  SELECT h.*, (
    -- The nearest at or below its revision. A lower revision follows the run's first.
    SELECT a.source_id FROM run_assignment a
    WHERE a.run_id = h.run_id AND h.status <> 'undone' AND (a.revision <= h.revision OR h.is_placed)
    ORDER BY a.revision > h.revision, abs(a.revision - h.revision) LIMIT 1
  ) AS assigned_source_id
  FROM held_report h
) h
WHERE queue = $1 AND is_listed
  AND ($2::text IS NULL OR status = $2)
  AND ($3::text IS NULL OR reason_code = $3)
  AND ($4::text IS NULL OR batch_ids @> ARRAY[$4])
  AND ($5::text IS NULL OR run_id = $5)
  AND ($6::text IS NULL OR package_id = $6)
  AND ($7::text IS NULL OR source_id = $7)
  AND ($8::text IS NULL OR EXISTS (SELECT FROM source s WHERE s.source_id = h.source_id AND s.platform = $8))
  AND (
    $9::text IS NULL OR concat_ws(E'\n', run_id, package_id, source_id, detail) ~ $9
    OR package_id IN (SELECT p.package_id FROM strategy_package p WHERE p.name ~ $9)
    OR EXISTS (
      SELECT FROM source s JOIN strategy_package p USING (package_id)
      WHERE s.source_id = ANY (ARRAY[h.source_id, h.assigned_source_id]) AND (s.label ~ $9 OR p.name ~ $9)
    )
  )
  AND ($10::timestamptz IS NULL OR received_at >= $10)
  AND ($11::timestamptz IS NULL OR received_at < $11)

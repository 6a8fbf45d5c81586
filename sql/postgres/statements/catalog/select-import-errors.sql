-- A row can have several errors, so a page starts after a row ($2) and a position in it ($3).
SELECT r.row_number, e.position, e.error
FROM (
  SELECT row_number, errors FROM import_error_row
  WHERE upload_id = (SELECT upload_id FROM import_batch WHERE batch_id = $1) AND row_number >= $2
  ORDER BY row_number
  LIMIT $4::int + 1
) r
CROSS JOIN jsonb_array_elements(r.errors) WITH ORDINALITY AS e (error, position)
WHERE (r.row_number, e.position) > ($2, $3::int)
ORDER BY r.row_number, e.position
LIMIT $4::int

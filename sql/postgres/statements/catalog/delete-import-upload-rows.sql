-- Deletes a slice of an upload's error rows, and gives a row if there were any.
WITH deleted AS (
  DELETE FROM import_error_row
  WHERE upload_id = $1 AND row_number <= (
    SELECT max(row_number)
    FROM (SELECT row_number FROM import_error_row WHERE upload_id = $1 ORDER BY row_number LIMIT 5000) AS slice
  )
  RETURNING 1
)
SELECT 1 FROM deleted LIMIT 1

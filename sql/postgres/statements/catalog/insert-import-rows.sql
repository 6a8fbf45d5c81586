INSERT INTO import_error_row (upload_id, row_number, cells, errors)
SELECT $1, row_number, cells, errors
FROM jsonb_to_recordset($2::text::jsonb) AS given (row_number int, cells jsonb, errors jsonb)

INSERT INTO import_row (batch_id, row_number, outcome, change, cells, errors)
SELECT $1, row_number, outcome, change, cells, errors
FROM jsonb_to_recordset($2::text::jsonb) AS given (row_number int, outcome text, change jsonb, cells jsonb, errors jsonb)

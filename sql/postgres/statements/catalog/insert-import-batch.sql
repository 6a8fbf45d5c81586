INSERT INTO import_batch (batch_id, package_id, source_type, file_name, file_sha256, header, validated_counts,
  created_by, created_at, upload_id, sheet, given_encoding, reading)
VALUES ($1, $2, $3, $4, $5, $6::text::jsonb, $7::text::jsonb, $8, $9, $10, $11, $12, $13::text::json)
ON CONFLICT DO NOTHING
RETURNING batch_id

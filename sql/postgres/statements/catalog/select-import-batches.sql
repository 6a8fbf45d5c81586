-- Newest first, from before upload $2. A committed batch shows what its commit did.
SELECT upload_id, batch_id, source_type, file_name, file_sha256, sheet, status, created_by, created_at, committed_by,
  committed_at, counts.*
FROM import_batch
CROSS JOIN jsonb_to_record(coalesce(committed_counts, validated_counts))
  AS counts (total_rows int, valid_rows int, duplicate_rows int, error_rows int, delete_rows int)
CROSS JOIN LATERAL (
  SELECT CASE WHEN committed_at IS NOT NULL THEN 'committed' WHEN error_rows > 0 THEN 'has_errors' ELSE 'validated' END
) AS state (status)
WHERE package_id = $1
  AND ($2::text IS NULL OR upload_id < $2)
  AND ($3::text IS NULL OR source_type = $3)
  AND ($4::text IS NULL OR status = $4)
ORDER BY upload_id DESC
LIMIT $5

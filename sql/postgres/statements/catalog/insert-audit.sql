INSERT INTO operation_audit (audit_id, action, actor, package_id, source_id, batch_id, file_sha256, row_number,
  idempotency_key, before_value, after_value, created_at)
SELECT audit_id, action, $1, $2, source_id, $3, $4, row_number, idempotency_key, before_value, after_value, $5
FROM jsonb_to_recordset($6::text::jsonb) AS entry (audit_id text, action text, source_id text, row_number int,
  idempotency_key text, before_value jsonb, after_value jsonb)

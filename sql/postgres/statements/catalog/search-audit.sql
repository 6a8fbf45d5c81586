-- Newest first, after entry $1. Any filter may be null. $9 is the keyword's pattern, $10 that of its spelling in JSON.
SELECT a.*, p.name AS package_name, p.is_sample IS TRUE AS is_sample, p.deleted_at IS NOT NULL AS is_package_deleted,
  s.label AS source_label, s.source_type, s.deleted_at IS NOT NULL AS is_source_deleted
FROM operation_audit a
LEFT JOIN strategy_package p USING (package_id)
LEFT JOIN source s ON s.source_id = a.source_id
WHERE ($1::text IS NULL OR a.audit_id < $1)
  AND ($2::text IS NULL OR lower(a.actor) = lower($2))
  AND ($3::text IS NULL OR a.action = $3 OR starts_with(a.action, $3 || '.'))
  AND ($4::text IS NULL OR a.package_id = $4)
  AND ($5::text IS NULL OR a.source_id = $5)
  AND ($6::text IS NULL OR a.batch_id = $6)
  AND ($7::timestamptz IS NULL OR a.created_at >= $7)
  AND ($8::timestamptz IS NULL OR a.created_at < $8)
  AND ($9::text IS NULL
    OR concat_ws(E'\n', a.action, a.actor, p.name, s.label, a.package_id, a.source_id, a.batch_id,
      a.file_sha256, a.idempotency_key) ~ $9
    OR concat(a.before_value, a.after_value) ~ $10)
ORDER BY a.audit_id DESC
LIMIT $11

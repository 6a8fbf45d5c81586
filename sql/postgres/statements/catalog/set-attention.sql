-- $1 the packages and their reasons as JSON, $2 now.
UPDATE strategy_package p
SET attention_reasons = given.reasons, updated_at = $2,
  status = CASE WHEN given.reasons = '{}' THEN 'running' ELSE 'needs_attention' END
FROM jsonb_to_recordset($1::text::jsonb) AS given (package_id text, reasons text[])
JOIN strategy_package was ON was.package_id = given.package_id
WHERE p.package_id = was.package_id AND p.status IN ('running', 'needs_attention') AND p.attention_reasons <> given.reasons
RETURNING p.package_id, p.name, p.owner, p.owner_user_id, p.attention_reasons AS reasons,
  was.attention_reasons AS reasons_before

-- $1 the rows as JSON. Gives what is new in the quality queue, by known package and reason.
WITH held AS (
  INSERT INTO held_report (
    queue, run_id, revision, package_id, source_type, source_id, reason_code, detail, message, message_sha256, origin,
    actor, reason, batch_id, received_at
  )
  SELECT
    queue, run_id, revision, package_id, source_type, source_id, reason_code, detail, message, message_sha256, origin,
    actor, reason, batch_id, received_at
  FROM json_populate_recordset(NULL::held_report, $1::text::json)
  ON CONFLICT (message_sha256) DO UPDATE SET
    queue = excluded.queue, reason_code = excluded.reason_code, detail = excluded.detail,
    -- What a backfill brought follows its latest delivery, since that backfill may be undone.
    batch_id = CASE WHEN held_report.batch_id IS NOT NULL THEN excluded.batch_id END,
    origin = CASE WHEN held_report.batch_id IS NOT NULL THEN excluded.origin ELSE held_report.origin END
  WHERE held_report.status <> 'resolved'
  RETURNING queue, status, package_id, reason_code, run_id, message_sha256
)
SELECT p.package_id, reason_code, min(run_id) AS run_id, count(*) AS count
FROM held
LEFT JOIN strategy_package p ON p.package_id = held.package_id
WHERE queue = 'quality' AND held.status = 'open' AND NOT EXISTS (
  SELECT FROM held_report known
  WHERE known.message_sha256 = held.message_sha256 AND known.reason_code = held.reason_code
)
GROUP BY p.package_id, reason_code

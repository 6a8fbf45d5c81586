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
  ON CONFLICT DO NOTHING
  RETURNING queue, package_id, reason_code, run_id
)
SELECT p.package_id, reason_code, min(run_id) AS run_id, count(*) AS count
FROM held
LEFT JOIN strategy_package p ON p.package_id = held.package_id
WHERE queue = 'quality'
GROUP BY p.package_id, reason_code

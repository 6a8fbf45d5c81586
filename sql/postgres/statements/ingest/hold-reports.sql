-- $1 the rows as JSON. Gives what is new in the quality queue, by known package and reason.
WITH held AS (
  INSERT INTO held_report AS kept (
    queue, run_id, revision, package_id, source_type, source_id, reason_code, detail, facts, message, message_sha256,
    origin, actor, reason, batch_id, batch_ids, received_at, is_placed, is_listed, status, resolved_by_batch
  )
  SELECT
    queue, run_id, revision, package_id, source_type, source_id, reason_code, detail, facts, message, message_sha256,
    origin, actor, reason, batch_id, batch_ids, received_at, is_placed, NOT is_placed,
    CASE WHEN is_placed THEN 'resolved' ELSE 'open' END, CASE WHEN is_placed THEN batch_id END
  FROM json_populate_recordset(NULL::held_report, $1::text::json)
  ON CONFLICT (message_sha256) WHERE status <> 'undone' DO UPDATE SET
    (queue, reason_code, detail, facts) = (
      SELECT kept.queue, kept.reason_code, kept.detail, kept.facts WHERE kept.status = 'resolved'
      UNION ALL
      SELECT excluded.queue, excluded.reason_code, excluded.detail, excluded.facts WHERE kept.status <> 'resolved'
    ),
    is_placed = kept.is_placed OR excluded.is_placed,
    batch_ids = kept.batch_ids || ARRAY(SELECT id FROM unnest(excluded.batch_ids) id WHERE id <> ALL (kept.batch_ids)),
    -- What has once come outside a backfill outlasts every undo.
    batch_id = CASE WHEN kept.batch_id IS NOT NULL THEN excluded.batch_id END,
    origin = CASE WHEN kept.batch_id IS NOT NULL THEN excluded.origin ELSE kept.origin END
  RETURNING queue, status, is_placed, package_id, reason_code, run_id, message_sha256
)
SELECT p.package_id, reason_code, min(run_id) AS run_id, count(*) AS count
FROM held
LEFT JOIN strategy_package p ON p.package_id = held.package_id
WHERE queue = 'quality' AND held.status = 'open' AND NOT is_placed AND NOT EXISTS (
  SELECT FROM held_report known
  WHERE known.message_sha256 = held.message_sha256 AND known.status <> 'undone' AND known.reason_code = held.reason_code
)
GROUP BY p.package_id, reason_code

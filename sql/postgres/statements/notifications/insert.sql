-- A notification, and its place in the outbox of each webhook that takes its kind. Samples stay in the inbox.
WITH added AS (
  INSERT INTO notification (notification_id, kind, package_id, data, created_at, updated_at)
  VALUES ($1, $2, $3, $4::text::jsonb, $5, $5)
  RETURNING notification_id, kind, created_at
)
INSERT INTO webhook_delivery (delivery_id, webhook_id, notification_id, status, next_attempt_at, created_at)
SELECT $7::text || right(webhook_id, 12), webhook_id, notification_id, 'pending', $6, added.created_at
FROM added JOIN webhook ON is_enabled AND kind = ANY (kinds)
WHERE NOT EXISTS (SELECT FROM strategy_package WHERE package_id = $3 AND is_sample)

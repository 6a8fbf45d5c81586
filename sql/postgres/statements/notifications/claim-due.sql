-- The longest due delivery of each enabled webhook that is not among $3. It becomes due again at $2, in case this
-- server dies before it records the outcome.
WITH claimed AS (
  UPDATE webhook_delivery SET attempts = attempts + 1, last_attempt_at = $1, next_attempt_at = $2
  WHERE delivery_id = ANY (ARRAY(
    SELECT due.delivery_id
    FROM webhook w
    CROSS JOIN LATERAL (
      SELECT delivery_id FROM webhook_delivery d
      WHERE d.webhook_id = w.webhook_id AND d.status = 'pending' AND d.next_attempt_at <= $1
      ORDER BY d.next_attempt_at, d.delivery_id
      LIMIT 1
      FOR UPDATE SKIP LOCKED
    ) due
    WHERE w.is_enabled AND w.webhook_id <> ALL ($3::text[])
  ))
  RETURNING delivery_id, webhook_id, notification_id, attempts
)
SELECT c.delivery_id, c.webhook_id, c.attempts, w.format, w.language, w.url, w.secret, n.notification_id, n.kind,
  n.data, n.package_id, n.created_at, p.name AS package_name, p.owner
FROM claimed c
JOIN webhook w USING (webhook_id)
JOIN notification n USING (notification_id)
LEFT JOIN strategy_package p ON p.package_id = n.package_id

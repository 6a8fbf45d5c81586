-- Newest first, after delivery $2. $2 and the status $3 may be null.
SELECT d.delivery_id, d.notification_id, coalesce(n.kind, 'test') AS kind, d.status, d.attempts, d.http_status, d.error,
  d.created_at, d.last_attempt_at, d.next_attempt_at
FROM webhook_delivery d
LEFT JOIN notification n USING (notification_id)
WHERE d.webhook_id = $1 AND ($2::text IS NULL OR d.delivery_id < $2) AND ($3::text IS NULL OR d.status = $3)
ORDER BY d.delivery_id DESC
LIMIT $4

-- Adds $3 to a recent alert of this package and reason. One that another transaction holds is passed over:
-- a second notification is better than a wait or a deadlock.
UPDATE notification
SET data = data || jsonb_build_object('count', (data->>'count')::bigint + $3), updated_at = greatest(updated_at, $4)
WHERE notification_id = (
  SELECT notification_id FROM notification
  WHERE kind = 'quality_alert' AND created_at > $5 AND package_id IS NOT DISTINCT FROM $1::text
    AND data->>'reason_code' = $2
  ORDER BY notification_id DESC
  LIMIT 1
  FOR NO KEY UPDATE SKIP LOCKED
)
RETURNING notification_id

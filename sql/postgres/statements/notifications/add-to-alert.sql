-- Adds $3 to a recent alert of this package and reason, which makes it unread for everybody. One that another
-- transaction holds is passed over: a second notification is better than a wait or a deadlock.
WITH grown AS (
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
), unread AS (
  DELETE FROM notification_read WHERE notification_id IN (SELECT notification_id FROM grown)
)
SELECT notification_id FROM grown

-- $1 positions.
SELECT position, encode(value, 'base64') AS value, message_bytes IS NOT NULL AS is_compressed
FROM log_message
WHERE position = ANY ($1::bigint[])

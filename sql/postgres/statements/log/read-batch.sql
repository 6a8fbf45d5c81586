-- $1 reader, $2 most messages, $3 bytes after which the batch ends. The first message always fits.
SELECT position, key, headers, appended_at
FROM (
  SELECT position, key, headers, appended_at, sum(size) OVER (ORDER BY position) - size AS bytes_before
  FROM log_message, coalesce(message_bytes, octet_length(value)) AS size
  WHERE position > (SELECT position FROM log_reader WHERE reader = $1)
  ORDER BY position
  LIMIT $2
) AS unread
WHERE bytes_before < $3
ORDER BY position

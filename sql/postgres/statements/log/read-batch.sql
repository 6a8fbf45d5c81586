-- $1 reader, $2 most messages, $3 bytes after which the batch ends. The first message always fits.
SELECT position, key, encode(value, 'base64') AS value, headers, appended_at
FROM (
  SELECT *, sum(octet_length(value)) OVER (ORDER BY position) - octet_length(value) AS bytes_before
  FROM log_message
  WHERE position > (SELECT position FROM log_reader WHERE reader = $1)
  ORDER BY position
  LIMIT $2
) AS unread
WHERE bytes_before < $3
ORDER BY position

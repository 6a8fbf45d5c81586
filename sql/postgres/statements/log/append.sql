-- $1 all values end to end in base64, $2 each message's key, headers, size and place in $1, $3 now.
-- Positions come from a locked row, not a sequence, so none can become visible after a higher one. Gives the last.
WITH head AS (
  UPDATE log_head SET position = position + jsonb_array_length($2::text::jsonb)
  RETURNING position, position - jsonb_array_length($2::text::jsonb) AS before
),
appended AS (
  INSERT INTO log_message (position, key, value, message_bytes, headers, appended_at)
  SELECT
    head.before + part.number, part.key,
    substring((SELECT decode($1, 'base64')) FROM part.start FOR part.length), part.size, part.headers, $3
  FROM head,
    ROWS FROM (jsonb_to_recordset($2::text::jsonb) AS (key text, headers jsonb, size int, start int, length int))
      WITH ORDINALITY AS part (key, headers, size, start, length, number)
)
SELECT position FROM head

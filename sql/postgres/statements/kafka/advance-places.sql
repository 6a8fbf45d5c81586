-- A place moves only over a stretch that reaches back to it, so it passes nothing unread, and a replay leaves it alone.
UPDATE log_place p
SET next_offset = s.next_offset, fingerprint = s.fingerprint,
  last_message_at = coalesce(s.last_message_at, p.last_message_at)
FROM jsonb_to_recordset($3::text::jsonb)
  AS s (partition int, first_offset bigint, next_offset bigint, fingerprint text, last_message_at timestamptz)
WHERE p.topic = $1 AND p.reader = $2 AND p.partition = s.partition
  AND s.first_offset <= p.next_offset AND p.next_offset < s.next_offset

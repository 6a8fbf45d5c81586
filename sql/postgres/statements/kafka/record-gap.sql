-- Moves a place from $5 to $7 and records the gap. If the place has moved meanwhile, it does neither.
WITH moved AS (
  UPDATE log_place SET next_offset = $7, fingerprint = NULL
  WHERE topic = $1 AND reader = $2 AND partition = $3 AND next_offset = $5
  RETURNING last_message_at
)
INSERT INTO log_gap (topic, reader, partition, cause, first_offset, last_offset, last_message_at, found_at)
SELECT $1, $2, $3, $4, $5, $6, last_message_at, $8 FROM moved
RETURNING partition, cause, first_offset, last_offset, last_message_at

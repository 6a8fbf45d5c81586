-- $1 reader, $2 the position that it has handled. Trims what every reader is past.
WITH places AS (
  SELECT reader, position FROM log_reader ORDER BY reader FOR UPDATE
),
moved AS (
  UPDATE log_reader SET position = greatest(position, $2)
  WHERE reader = $1 AND (SELECT count(*) FROM places) > 0
)
DELETE FROM log_message
WHERE position <= (SELECT min(CASE WHEN reader = $1 THEN $2 ELSE position END) FROM places)
RETURNING position

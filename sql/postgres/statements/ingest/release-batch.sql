-- $1 a backfill that is being undone. Its items go on under another that brought them too, or end with it.
WITH brought AS (
  SELECT held_number, array_remove(batch_ids, $1) AS others,
    batch_id IS NOT NULL AND batch_ids = ARRAY[$1] AS has_ended
  FROM held_report
  WHERE batch_ids @> ARRAY[$1::text] AND status <> 'undone'
  FOR UPDATE
)
UPDATE held_report h SET
  status = CASE WHEN has_ended THEN 'undone' ELSE status END,
  is_placed = is_placed AND NOT has_ended,
  resolved_by_batch = CASE WHEN NOT has_ended THEN resolved_by_batch END,
  batch_ids = CASE WHEN has_ended THEN batch_ids ELSE others END,
  batch_id = CASE WHEN batch_id = $1 AND NOT has_ended THEN others[cardinality(others)] ELSE batch_id END
FROM brought
WHERE h.held_number = brought.held_number

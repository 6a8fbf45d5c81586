-- $1 package, $2 version number, $3 the source after which the page starts, $4 limit.
SELECT v.source_id, v.source_type, v.source_key, v.fields, p.priority, p.schedule_period, p.is_period_locked,
  p.ended_paused AS is_paused_by_hand
FROM sources_of_version($1, $2) v
JOIN schedule_policy p USING (source_id)
WHERE v.source_id > $3
ORDER BY v.source_id
LIMIT $4

-- $1 most runs, $2 candidates after which the fold ends, $3 only what was received before this, if given.
-- A fold takes one batch's runs or none's, so that each change to a sealed day has one reason.
WITH waiting AS NOT MATERIALIZED (
  SELECT * FROM fold_queue WHERE $3::timestamptz IS NULL OR received_at < $3
),
oldest AS (
  SELECT batch_id, reason FROM waiting ORDER BY position LIMIT 1
)
SELECT position, run_id, package_id, business_day, cause, actor, reason, batch_id
FROM (
  SELECT *, sum(candidate_count) OVER (ORDER BY position) - candidate_count AS candidates_before
  FROM waiting
  WHERE batch_id IS NOT DISTINCT FROM (SELECT batch_id FROM oldest)
    AND reason IS NOT DISTINCT FROM (SELECT reason FROM oldest)
  ORDER BY position
  LIMIT $1
) AS alike
WHERE candidates_before < $2
ORDER BY position

-- $1 now, $2 package (null for all). The scheduled sources that no worker is there for, by kind.
SELECT platform, source_type, count(*) AS source_count
FROM schedule_policy
WHERE enabled AND status IN ('pending', 'active') AND NOT is_sample AND ($2::text IS NULL OR package_id = $2)
GROUP BY platform, source_type
HAVING NOT EXISTS (
  SELECT FROM served_kinds($1) served
  WHERE served.platform = schedule_policy.platform AND served.source_type = schedule_policy.source_type
)
ORDER BY platform DESC, source_type DESC

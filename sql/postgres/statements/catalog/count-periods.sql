-- $1 package. Paused sources are counted under a null period.
SELECT CASE WHEN status <> 'paused' THEN schedule_period END AS schedule_period,
  count(*) FILTER (WHERE source_type = 'query') AS query_count,
  count(*) FILTER (WHERE source_type = 'account') AS account_count
FROM schedule_policy
WHERE package_id = $1 AND status NOT IN ('draft', 'deleted')
GROUP BY 1

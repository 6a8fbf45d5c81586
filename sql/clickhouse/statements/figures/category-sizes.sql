SELECT
  category_l1,
  uniqExactIf(
    package_id,
    identity_status = 'published'
      AND package_id IN (SELECT package_id FROM mirror_package FINAL WHERE status IN ('running', 'needs_attention'))
  ) AS running_package_count,
  countIf(status != 'deleted' AND source_type = 'query') AS query_count,
  countIf(status != 'deleted' AND source_type = 'account') AS account_count
FROM mirror_source FINAL
WHERE category_l1 > {after: String}
  AND (status != 'deleted' OR source_id IN (SELECT source_id FROM rollup_source FINAL WHERE run_count > 0))
GROUP BY category_l1
ORDER BY category_l1
LIMIT {limit: UInt32}

SELECT
  source_id,
  countIf(is_counts_only) AS uncompared_run_count,
  sum(undeduplicated_count) AS uncompared_write_count
FROM run_total FINAL
WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date} AND run_count > 0
GROUP BY source_id

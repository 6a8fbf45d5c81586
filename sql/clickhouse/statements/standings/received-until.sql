-- Each source's recent figures by the reports received until `as_of`. A report that was revised since has lost its
-- counts, but still gives the last run. The rules with a dollar sign are in warehouse/write/fold.ts.
WITH
  reported_since AS (
    SELECT run_id FROM run_total
    WHERE ({package_id: String} = '' OR package_id = {package_id: String})
      AND toUnixTimestamp64Milli(received_at) > {as_of: Int64}
  ),
  chosen_then AS (
    SELECT argMax(report_id, $report_rank) FROM report
    WHERE run_id IN reported_since AND toUnixTimestamp64Milli(received_at) <= {as_of: Int64} AND $not_undone
    GROUP BY run_id
  ),
  run_count > 0 OR (status != 'voided' AND report_id IN chosen_then) AS counted_then,
  business_day BETWEEN {from: Date} AND {to: Date} AS is_in_week
SELECT
  source_id, any(source_type) AS source_type, package_id,
  maxOrNullIf(toUnixTimestamp64Milli(started_at), counted_then) AS last_run,
  sumIf(candidate_count, is_in_week) AS candidate_count_7d,
  sumIf(ingested_count, is_in_week) AS ingested_count_7d,
  sumIf(ingested_count, business_day = {yesterday: Date}) AS ingested_count_yesterday
FROM run_total FINAL
WHERE ({package_id: String} = '' OR package_id = {package_id: String})
  AND toUnixTimestamp64Milli(received_at) <= {as_of: Int64}
GROUP BY package_id, source_id

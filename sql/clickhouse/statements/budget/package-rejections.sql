-- What the rules made of the candidates of each source's latest succeeded runs, under the given versions. There is a
-- row for each rule that rejected any, and none unless the rules together rejected nearly all.
WITH
  -- Run totals rule most packages out, so that facts are seldom read.
  (
    SELECT (count(), min(business_day), sum(business_pass_count), groupArray(report_id),
      count() >= {fewest_runs: UInt32}
        AND 100 * sum(business_pass_count) <= (100 - {percent: UInt32}) * sum(canonical_count))
    FROM (
      SELECT business_day, report_id, canonical_count, business_pass_count
      FROM run_total FINAL
      WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date} AND run_count > 0
        AND status = 'succeeded' AND NOT is_counts_only
        -- A run that was never leased is stored under its source's first version, so its time must tell.
        AND if(task_id = '', toUnixTimestamp64Milli(started_at) >= {rules_since: Int64},
          version_id IN {versions: Array(String)})
      ORDER BY started_at DESC, report_id
      LIMIT {fewest_runs: UInt32} BY source_id
    )
  ) AS latest
SELECT rule_id, sum(rejections) AS rejected_count, argMin(reason, (-rejections, reason)) AS reason_code,
  latest.1 AS run_count, latest.2 AS since, latest.3 AS passed_count
FROM (
  SELECT rejected_rule_id AS rule_id, rejected_reason_code AS reason, uniqExact(report_id, position) AS rejections
  FROM candidate_fact
  WHERE latest.5 AND package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date}
    AND report_id IN (SELECT arrayJoin(latest.4)) AND rejected_stage_order = {rules_stage: UInt8}
  GROUP BY ALL
)
GROUP BY rule_id

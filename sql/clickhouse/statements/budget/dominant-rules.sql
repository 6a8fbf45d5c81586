-- Sources whose latest succeeded runs, under the given versions, lost nearly all their candidates to one rule.
WITH
  -- Run totals rule most sources out, so that few facts are read. As one value, which is worked out once for all its uses.
  (
    SELECT groupArray((source_id, runs, since, listed, report_ids))
    FROM (
      SELECT source_id, count() AS runs, min(business_day) AS since, sum(candidate_count) AS listed,
        groupArray(report_id) AS report_ids
      FROM (
        SELECT source_id, business_day, report_id, candidate_count, canonical_count - business_pass_count AS rejected
        FROM run_total FINAL
        WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date} AND run_count > 0
          AND status = 'succeeded'
          -- A run that was never leased is stored under its source's first version, so its time must tell.
          AND if(task_id = '', toUnixTimestamp64Milli(started_at) >= {rules_since: Int64},
            version_id IN {versions: Array(String)})
        ORDER BY started_at DESC, report_id
        LIMIT {most_runs: UInt32} BY source_id
      )
      GROUP BY source_id
      HAVING runs >= {fewest_runs: UInt32} AND listed >= {fewest_candidates: UInt32}
        AND 100 * sum(rejected) >= {percent: UInt32} * listed
    )
  ) AS suspects,
  suspect AS (
    SELECT one.1 AS source_id, one.2 AS runs, one.3 AS since, one.4 AS listed, one.5 AS report_ids
    FROM (SELECT arrayJoin(suspects) AS one)
  )
SELECT source_id, runs AS run_count, since, listed AS candidate_count, rejected_count, rule_id, reason_code
FROM (
  SELECT source_id, rule_id, sum(rejections) AS rejected_count, argMin(reason, (-rejections, reason)) AS reason_code
  FROM (
    SELECT source_id, rejected_rule_id AS rule_id, rejected_reason_code AS reason,
      uniqExact(report_id, position) AS rejections
    FROM candidate_fact
    WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date}
      AND report_id IN (SELECT arrayJoin(report_ids) FROM suspect)
      AND rejected_stage_order = {rules_stage: UInt8} AND rejected_rule_id != ''
    GROUP BY ALL
  )
  GROUP BY source_id, rule_id
) AS by_rule
JOIN suspect USING (source_id)
WHERE 100 * rejected_count >= {percent: UInt32} * listed

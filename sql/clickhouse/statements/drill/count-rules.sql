-- Follows a WITH that names the `runs`. A candidate's steps count up to its first rejection, so it is lost once.
-- Rules are ordered by their mean place in a stage, since runs may disagree on the order.
SELECT
  {stages: Array(String)}[stage_order - 1] AS stage, step.rule_id AS rule_id, step.rule_version AS rule_version,
  countIf(nth_try = 1) AS tried_count,
  countIf(NOT step.is_pass) AS rejected_count,
  sumMapIf([step.reason_code], [toUInt64(1)], NOT step.is_pass) AS codes_and_counts,
  arraySort(reason -> (-toInt64(reason.2), reason.1), arrayZip(codes_and_counts.1, codes_and_counts.2)) AS reasons
FROM (
  SELECT stage_order, arraySlice(steps, 1, if(first_rejection = 0, length(steps), first_rejection)) AS counted
  FROM (
    SELECT
      stage_order,
      arraySort(groupArray(CAST(
        (step_number, is_pass, rule_id, rule_version, reason_code),
        'Tuple(number UInt32, is_pass Bool, rule_id String, rule_version String, reason_code String)'
      ))) AS steps,
      arrayFirstIndex(s -> NOT s.is_pass, steps) AS first_rejection
    FROM step_fact FINAL
    WHERE package_id = {package_id: String} AND (business_day, started_at, report_id) IN runs
    GROUP BY report_id, position, stage_order
  )
)
ARRAY JOIN
  counted AS step,
  arrayEnumerate(counted) AS place,
  arrayEnumerateUniq(arrayMap(s -> (s.rule_id, s.rule_version), counted)) AS nth_try
GROUP BY stage_order, rule_id, rule_version
HAVING rule_id != '' OR rejected_count > 0
ORDER BY stage_order, avg(place), rule_id, rule_version

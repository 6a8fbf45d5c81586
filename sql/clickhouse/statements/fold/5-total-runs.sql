-- Gives every report of these runs a row of totals, with zeros unless it is the one that counts.
INSERT INTO run_total (
  package_id, business_day, started_at, run_id, report_id, revision, source_type, source_id, platform, status,
  error_code, finished_at, task_id, version_id, scheduled_at, retry_count, schedule_period_before, received_at,
  is_counts_only, $measure_names, counts_only_funnels, rule_rejections, rule_places, version
)
WITH runs AS (SELECT run_id FROM fold_run WHERE version > {watermark: UInt64})
SELECT
  package_id, toDate(started_at), started_at, run_id, r.report_id, revision, source_type, source_id, platform, status,
  error_code, finished_at, task_id, version_id, scheduled_at, retry_count, schedule_period_before, received_at,
  is_counts_only, $measure_values,
  mapFilter((gaps, funnel) -> is_counted AND is_counts_only, map(
    isNull(canonical_count) + 2 * isNull(business_pass_count) + 4 * isNull(download_success_count),
    [candidate_count, ifNull(canonical_count, 0), ifNull(business_pass_count, 0), ifNull(download_success_count, 0), asset_write_count]
  )),
  mapFilter((rule, rejected) -> is_counted AND rejected > 0, mapFromArrays(tried.1, tried.4)),
  -- A rule's place is the number of rules before it that passed something. It is known only if the rule's own passes
  -- were reported too, and needed only if it rejected something.
  mapFilter((rule, place) -> is_counted AND place > 0, mapFromArrays(tried.1, arrayMap(
    (rule, passed_through) -> if(rule.4 > 0 AND rule.2 >= ifNull(business_pass_count, 0) + rule.4, passed_through - (rule.2 > rule.4), 0),
    tried, arrayCumSum(rule -> toUInt32(rule.2 > rule.4), tried)
  ))),
  {version: UInt64}
FROM (
  -- The rule that judged more candidates comes first, and then the one whose steps came earlier.
  SELECT
    *, arraySort(rule -> (-rule.2, rule.3), arrayFilter(rule -> rule.1 != '', arrayZip(untuple(tally)))) AS tried,
    is_current AND status != 'voided' AS is_counted
  FROM (
    -- For each rule: its steps, the sum of their numbers, and its first rejections. Expired steps are counted in
    -- kept_rules. This is a level of its own, or the engine would plan each of these once for every use.
    SELECT
      package_id, started_at, run_id, report_id, revision, source_type, source_id, platform, status, error_code,
      finished_at, task_id, version_id, scheduled_at, retry_count, schedule_period_before, received_at, is_counts_only,
      candidate_count, canonical_count, business_pass_count, download_success_count, asset_write_count,
      download_pending_count,
      report_id IN (SELECT report_id FROM run_current FINAL WHERE run_id IN runs) AS is_current,
      arrayReduce(
        'sumMap',
        arrayPushBack(
          arrayMap((rules, stages) -> arrayMap((rule, stage) -> if(stage = 3, rule, ''), rules, stages),
            candidates.steps.rule_id, candidates.steps.stage_order),
          arrayMap(kept -> if(kept.rule.stage_order = 3, kept.rule.rule_id, ''), kept_rules)
        ),
        arrayPushBack(
          arrayMap(passes -> arrayWithConstant(length(passes), NOT is_trimmed), candidates.steps.is_pass),
          kept_rules.step_count
        ),
        arrayPushBack(
          arrayMap(passes -> arrayEnumerate(passes) * (NOT is_trimmed), candidates.steps.is_pass),
          kept_rules.step_number_sum
        ),
        arrayPushBack(
          arrayMap(passes -> arrayMap((is_pass, nth) -> NOT is_pass AND nth = 1, passes, arrayEnumerateUniq(passes)),
            candidates.steps.is_pass),
          kept_rules.step_count * 0
        )
      ) AS tally
    FROM report
    WHERE run_id IN runs
  )
) AS r
LEFT JOIN (
  SELECT report_id, count() AS in_package, countIf(is_first_in_library) AS in_library
  FROM asset_primary FINAL
  WHERE asset_key IN (SELECT arrayJoin(written_keys) FROM report WHERE run_id IN runs)
  GROUP BY report_id
) AS held ON held.report_id = r.report_id

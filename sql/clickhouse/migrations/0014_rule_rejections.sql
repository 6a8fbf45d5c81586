-- What Explain needs beside the measures. Like them, these are recomputed whole and never added to.
--   counts_only_funnels: the five counts of counts-only runs, by the stages left out (1 canonicalized + 2 rules + 4 download).
--   rule_rejections: for each named rule, the candidates that it was the first to reject.
--   rule_places: the most rules that were judged before it. Left out, that is none or not known.

ALTER TABLE run_total
  ADD COLUMN IF NOT EXISTS counts_only_funnels Map(UInt8, Array(UInt64)),
  ADD COLUMN IF NOT EXISTS rule_rejections Map(String, UInt64),
  ADD COLUMN IF NOT EXISTS rule_places Map(String, UInt32);

ALTER TABLE run_total_by_source
  ADD COLUMN IF NOT EXISTS counts_only_funnels Map(UInt8, Array(UInt64)),
  ADD COLUMN IF NOT EXISTS rule_rejections Map(String, UInt64),
  ADD COLUMN IF NOT EXISTS rule_places Map(String, UInt32);

ALTER TABLE rollup_daily
  ADD COLUMN IF NOT EXISTS counts_only_funnels Map(UInt8, Array(UInt64)),
  ADD COLUMN IF NOT EXISTS rule_rejections Map(String, UInt64),
  ADD COLUMN IF NOT EXISTS rule_places Map(String, UInt32);

ALTER TABLE rollup_source_daily
  ADD COLUMN IF NOT EXISTS counts_only_funnels Map(UInt8, Array(UInt64)),
  ADD COLUMN IF NOT EXISTS rule_rejections Map(String, UInt64);

ALTER TABLE copy_run_total MODIFY QUERY SELECT * FROM run_total;

ALTER TABLE roll_up_daily MODIFY QUERY
SELECT
  business_day, package_id, source_type, platform,
  sum(r.run_count) AS run_count, sum(r.failed_run_count) AS failed_run_count,
  sum(r.candidate_count) AS candidate_count, sum(r.canonical_count) AS canonical_count,
  sum(r.business_pass_count) AS business_pass_count, sum(r.download_success_count) AS download_success_count,
  sum(r.asset_write_count) AS asset_write_count, sum(r.ingested_count) AS ingested_count,
  sum(r.download_pending_count) AS download_pending_count, sum(r.undeduplicated_count) AS undeduplicated_count,
  sum(r.library_count) AS library_count, sum(r.canonical_gaps) AS canonical_gaps,
  sum(r.business_pass_gaps) AS business_pass_gaps, sum(r.download_success_gaps) AS download_success_gaps,
  uniqExactIf(source_id, r.run_count > 0 AND status = 'succeeded') AS completed_source_count,
  uniqExactIf(source_id, r.candidate_count > 0 AND status = 'succeeded') AS productive_source_count,
  sumForEachMap(r.counts_only_funnels) AS counts_only_funnels, sumMap(r.rule_rejections) AS rule_rejections,
  maxMap(r.rule_places) AS rule_places,
  any(fold.version) AS version
FROM (SELECT max(version) AS version FROM touched_bucket) AS fold
CROSS JOIN (
  SELECT * EXCEPT version FROM run_total FINAL
  WHERE (package_id, business_day) IN (SELECT package_id, business_day FROM touched_bucket)
) AS r
GROUP BY business_day, package_id, source_type, platform;

ALTER TABLE roll_up_source_daily MODIFY QUERY
SELECT
  business_day, source_id, package_id, source_type, platform,
  sum(r.run_count) AS run_count, sum(r.failed_run_count) AS failed_run_count,
  sum(r.candidate_count) AS candidate_count, sum(r.canonical_count) AS canonical_count,
  sum(r.business_pass_count) AS business_pass_count, sum(r.download_success_count) AS download_success_count,
  sum(r.asset_write_count) AS asset_write_count, sum(r.ingested_count) AS ingested_count,
  sum(r.download_pending_count) AS download_pending_count, sum(r.undeduplicated_count) AS undeduplicated_count,
  sum(r.library_count) AS library_count, sum(r.canonical_gaps) AS canonical_gaps,
  sum(r.business_pass_gaps) AS business_pass_gaps, sum(r.download_success_gaps) AS download_success_gaps,
  sumForEachMap(r.counts_only_funnels) AS counts_only_funnels, sumMap(r.rule_rejections) AS rule_rejections,
  any(fold.version) AS version
FROM (SELECT max(version) AS version FROM touched_bucket) AS fold
CROSS JOIN (
  SELECT * EXCEPT version FROM run_total_by_source FINAL
  WHERE (source_id, business_day) IN (SELECT source_id, business_day FROM touched_bucket)
) AS r
GROUP BY business_day, source_id, package_id, source_type, platform;

-- Stored rows are inserted again with the new columns filled. Of two rows with one version, the later counts.
INSERT INTO run_total
SELECT t.* REPLACE (
  mapFilter((gaps, funnel) -> is_counts_only, map(
    canonical_gaps + 2 * business_pass_gaps + 4 * download_success_gaps,
    [candidate_count, canonical_count, business_pass_count, download_success_count, asset_write_count]
  )) AS counts_only_funnels,
  judged.rejections AS rule_rejections,
  judged.places AS rule_places
)
FROM run_total AS t FINAL
LEFT ANY JOIN (
  SELECT
    report_id,
    mapFilter((rule, rejected) -> rejected > 0, mapFromArrays(tried.1, tried.4)) AS rejections,
    mapFilter((rule, place) -> place > 0, mapFromArrays(tried.1, arrayMap(
      (rule, passed_through) -> if(rule.4 > 0 AND rule.2 >= ifNull(business_pass_count, 0) + rule.4, passed_through - (rule.2 > rule.4), 0),
      tried, arrayCumSum(rule -> toUInt32(rule.2 > rule.4), tried)
    ))) AS places
  FROM (
    SELECT report_id, business_pass_count, arraySort(rule -> (-rule.2, rule.3), arrayFilter(rule -> rule.1 != '', arrayZip(untuple(arrayReduce(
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
    ))))) AS tried
    FROM report
  )
) AS judged USING (report_id)
WHERE run_count > 0;

INSERT INTO rollup_daily
SELECT r.* REPLACE (runs.counts_only_funnels AS counts_only_funnels, runs.rule_rejections AS rule_rejections, runs.rule_places AS rule_places)
FROM rollup_daily AS r FINAL
JOIN (
  SELECT
    business_day, package_id, source_type, platform,
    sumForEachMap(counts_only_funnels) AS counts_only_funnels, sumMap(rule_rejections) AS rule_rejections,
    maxMap(rule_places) AS rule_places
  FROM run_total FINAL
  GROUP BY ALL
) AS runs USING (business_day, package_id, source_type, platform);

INSERT INTO rollup_source_daily
SELECT r.* REPLACE (runs.counts_only_funnels AS counts_only_funnels, runs.rule_rejections AS rule_rejections)
FROM rollup_source_daily AS r FINAL
JOIN (
  SELECT
    business_day, package_id, source_id,
    sumForEachMap(counts_only_funnels) AS counts_only_funnels, sumMap(rule_rejections) AS rule_rejections
  FROM run_total FINAL
  GROUP BY ALL
) AS runs USING (business_day, package_id, source_id);

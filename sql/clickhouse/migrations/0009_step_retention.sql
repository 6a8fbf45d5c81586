-- The steps of every business day before the latest of these have expired. Readers go by this alone, and never by
-- what is still stored, so figures are right while a deletion is under way and when an old report arrives.
CREATE TABLE IF NOT EXISTS step_expiry (before Date)
ENGINE ReplacingMergeTree
ORDER BY before
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- A trimmed report has only the steps that candidate_fact is made from, and counts of the rules that were tried.
ALTER TABLE report
  ADD COLUMN IF NOT EXISTS is_trimmed Bool,
  ADD COLUMN IF NOT EXISTS kept_rules Array(Tuple(
    rule Tuple(stage_order UInt8, rule_id String, rule_version String),
    tried_count UInt64,
    step_count UInt64,
    step_number_sum UInt64
  ));

-- A candidate whose steps have expired has one row in their place, so that a count by stage or result shows it.
CREATE OR REPLACE VIEW processing_result AS
SELECT
  concat(run_id, '/', toString(position), '/', if(stage_order = 0, 'expired', toString(step_number))) AS processing_result_id,
  run_id, candidate_id, package_id, source_type, source_id, business_day, step_number, stage_order,
  ['expired', 'candidate_saved', 'canonicalized', 'business_passed', 'downloaded', 'asset_written'][stage_order + 1] AS stage,
  nullIf(s.rule_id, '') AS rule_id, nullIf(s.rule_version, '') AS rule_version,
  multiIf(stage_order = 0, 'expired', is_pass, 'pass', 'reject') AS result,
  nullIf(s.reason_code, '') AS reason_code, processed_at, counted.received_at AS created_at
FROM (
  SELECT
    report_id, position, step_number, run_id, candidate_id, package_id, source_type, source_id, business_day, stage_order,
    is_pass, rule_id, rule_version, reason_code, processed_at
  FROM step_fact FINAL
  WHERE business_day >= (SELECT max(before) FROM step_expiry)
  UNION ALL
  SELECT
    report_id, position, 0, run_id, candidate_id, package_id, source_type, source_id, business_day, 1,
    true, '', '', '', ifNull(fetched_at, started_at)
  FROM candidate_fact FINAL
  UNION ALL
  SELECT
    report_id, position, 1, run_id, candidate_id, package_id, source_type, source_id, business_day, 0,
    false, '', '', '', ifNull(fetched_at, started_at)
  FROM candidate_fact FINAL
  WHERE business_day < (SELECT max(before) FROM step_expiry)
) AS s
JOIN (SELECT report_id, received_at FROM run_total FINAL WHERE run_count > 0) AS counted USING (report_id);

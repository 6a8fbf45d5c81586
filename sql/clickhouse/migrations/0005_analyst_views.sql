-- The names that analysts use. They show current, deduplicated rows, so nobody needs FINAL.

CREATE OR REPLACE VIEW strategy_package AS
SELECT package_id, name, owner, description, status, is_sample, version_id, created_at, updated_at, deleted_at
FROM mirror_package FINAL;

CREATE OR REPLACE VIEW source AS
SELECT
  source_id, source_type, package_id, platform, label, account_url, category_l1, category_l2, category_l3, priority,
  schedule_period, status, next_run_at, version_id, created_at, deleted_at
FROM mirror_source FINAL;

CREATE OR REPLACE VIEW crawl_query AS
SELECT
  source_id AS query_id, package_id, label AS query_text, platform, category_l1, category_l2, category_l3, source_type,
  origin, version_id, identity_status AS status, created_at, deleted_at
FROM mirror_source FINAL
WHERE source_type = 'query';

CREATE OR REPLACE VIEW subscription_account AS
SELECT
  source_id AS account_id, package_id, account_url, label AS account_name, platform, category_l1, category_l2,
  category_l3, version_id, identity_status AS status, created_at, deleted_at
FROM mirror_source FINAL
WHERE source_type = 'account';

CREATE OR REPLACE VIEW schedule_policy AS
SELECT
  schedule_policy_id, package_id, source_type, source_id, priority, status, previous_schedule_period, schedule_period,
  next_run_at, rule_version, enabled, consecutive_low_yield_runs, completed_at, deleted_at, idempotency_key
FROM mirror_source FINAL;

CREATE OR REPLACE VIEW frequency_event AS
SELECT
  frequency_event_id, package_id, source_type, source_id, run_id, old_schedule_period, new_schedule_period, reason_code,
  business_pass_count, rule_version, triggered_by, next_run_at, created_at, toDate(created_at) AS business_day
FROM mirror_frequency_event FINAL;

CREATE OR REPLACE VIEW task_run AS
SELECT
  r.run_id AS run_id, revision, nullIf(r.task_id, '') AS task_id,
  nullIf(s.schedule_policy_id, '') AS schedule_policy_id, package_id, version_id, source_type,
  r.source_id AS source_id, platform, business_day, scheduled_at, started_at, finished_at, status,
  r.candidate_count AS candidate_count,
  if(canonical_gaps > 0, NULL, r.canonical_count) AS canonical_count,
  if(business_pass_gaps > 0, NULL, r.business_pass_count) AS business_pass_count,
  if(download_success_gaps > 0, NULL, r.download_success_count) AS download_success_count,
  r.asset_write_count AS asset_write_count, r.ingested_count AS ingested_count,
  r.download_pending_count AS download_pending_count, r.undeduplicated_count AS undeduplicated_count,
  r.asset_write_count / nullIf(r.candidate_count, 0) AS write_rate,
  is_counts_only, schedule_period_before, coalesce(e.new_period, schedule_period_before) AS schedule_period_after,
  nullIf(r.error_code, '') AS error_code, retry_count, received_at
FROM run_total AS r FINAL
LEFT JOIN (SELECT source_id, schedule_policy_id FROM mirror_source FINAL) AS s ON s.source_id = r.source_id
LEFT JOIN (
  SELECT run_id, toNullable(argMin(new_schedule_period, created_at)) AS new_period
  FROM mirror_frequency_event FINAL
  GROUP BY run_id
) AS e ON e.run_id = r.run_id
WHERE run_count > 0;

-- Not for analysts: the facts of the reports that count.
CREATE OR REPLACE VIEW current_candidate AS
SELECT *, concat(run_id, '/', toString(position)) AS row_id
FROM candidate_fact FINAL
WHERE report_id IN (SELECT report_id FROM run_current FINAL);

CREATE OR REPLACE VIEW candidate_video AS
SELECT
  run_id, candidate_id, package_id, source_type, source_id, platform, business_day, started_at,
  nullIf(c.asset_key, '') AS asset_key,
  nullIf(substring(c.asset_key, locate(':', c.asset_key) + 1), '') AS platform_video_id,
  url, url AS original_url, nullIf(c.title, '') AS title, nullIf(c.author, '') AS author, published_at, fetched_at,
  ['candidate_saved', 'canonicalized', 'business_passed', 'downloaded', 'asset_written'][stages_passed + 1] AS last_stage_passed,
  nullIf(c.rejected_rule_id, '') AS rejected_rule_id, nullIf(c.rejected_reason_code, '') AS rejected_reason_code
FROM current_candidate AS c;

CREATE OR REPLACE VIEW processing_result AS
SELECT
  concat(run_id, '/', toString(position), '/', toString(step_number)) AS processing_result_id,
  run_id, candidate_id, package_id, source_type, source_id, business_day, step_number, stage_order,
  ['candidate_saved', 'canonicalized', 'business_passed', 'downloaded', 'asset_written'][stage_order] AS stage,
  nullIf(s.rule_id, '') AS rule_id, nullIf(s.rule_version, '') AS rule_version, if(is_pass, 'pass', 'reject') AS result,
  nullIf(s.reason_code, '') AS reason_code, processed_at, counted.received_at AS created_at
FROM (
  SELECT
    report_id, position, step_number, run_id, candidate_id, package_id, source_type, source_id, business_day, stage_order,
    is_pass, rule_id, rule_version, reason_code, processed_at
  FROM step_fact FINAL
  UNION ALL
  SELECT
    report_id, position, 0, run_id, candidate_id, package_id, source_type, source_id, business_day, 1,
    true, '', '', '', ifNull(fetched_at, started_at)
  FROM candidate_fact FINAL
) AS s
JOIN (SELECT report_id, received_at FROM run_total FINAL WHERE run_count > 0) AS counted USING (report_id);

-- A download is pending while its run is still `filtered`.
CREATE OR REPLACE VIEW download_task AS
SELECT
  row_id AS download_task_id, run_id, candidate_id, package_id, source_type, source_id, business_day, asset_key,
  multiIf(stages_passed > 2, 'succeeded', download_finished_at IS NULL, 'pending', 'failed') AS status,
  download_retry_count AS retry_count, nullIf(download_reason_code, '') AS reason_code,
  nullIf(c.media_ref, '') AS media_ref, download_finished_at AS finished_at
FROM current_candidate AS c
WHERE download_finished_at IS NOT NULL OR (stages_passed = 2 AND run_status = 'filtered');

CREATE OR REPLACE VIEW asset_attribution AS
SELECT
  asset_key AS asset_id, asset_key, package_id, source_type, source_id, platform, run_id, candidate_id,
  row_id AS download_task_id, business_day, url AS original_url, assumeNotNull(written_at) AS processed_at,
  toBool((report_id, candidate_id) IN (SELECT report_id, candidate_id FROM asset_primary FINAL)) AS is_primary
FROM current_candidate
WHERE stages_passed = 4;

CREATE OR REPLACE VIEW package_15min AS
SELECT
  bucket, toDate(bucket) AS business_day, package_id,
  run_count, failed_run_count,
  r.candidate_count AS candidate_count,
  if(canonical_gaps > 0, NULL, r.canonical_count) AS canonical_count,
  if(business_pass_gaps > 0, NULL, r.business_pass_count) AS business_pass_count,
  if(download_success_gaps > 0, NULL, r.download_success_count) AS download_success_count,
  r.asset_write_count AS asset_write_count, r.ingested_count AS ingested_count,
  r.download_pending_count AS download_pending_count, r.undeduplicated_count AS undeduplicated_count,
  r.ingested_count / nullIf(r.candidate_count, 0) AS ingest_rate
FROM (
  SELECT bucket, package_id,
    sum(run_count) AS run_count, sum(failed_run_count) AS failed_run_count, sum(candidate_count) AS candidate_count,
    sum(canonical_count) AS canonical_count, sum(business_pass_count) AS business_pass_count,
    sum(download_success_count) AS download_success_count, sum(asset_write_count) AS asset_write_count,
    sum(ingested_count) AS ingested_count, sum(download_pending_count) AS download_pending_count,
    sum(undeduplicated_count) AS undeduplicated_count, sum(canonical_gaps) AS canonical_gaps,
    sum(business_pass_gaps) AS business_pass_gaps, sum(download_success_gaps) AS download_success_gaps
  FROM rollup_15min FINAL
  GROUP BY ALL
) AS r
WHERE run_count > 0;

CREATE OR REPLACE VIEW package_daily AS
SELECT
  business_day, package_id,
  run_count, failed_run_count,
  r.candidate_count AS candidate_count,
  if(canonical_gaps > 0, NULL, r.canonical_count) AS canonical_count,
  if(business_pass_gaps > 0, NULL, r.business_pass_count) AS business_pass_count,
  if(download_success_gaps > 0, NULL, r.download_success_count) AS download_success_count,
  r.asset_write_count AS asset_write_count, r.ingested_count AS ingested_count,
  r.download_pending_count AS download_pending_count, r.undeduplicated_count AS undeduplicated_count,
  r.ingested_count / nullIf(r.candidate_count, 0) AS ingest_rate
FROM (
  SELECT business_day, package_id,
    sum(run_count) AS run_count, sum(failed_run_count) AS failed_run_count, sum(candidate_count) AS candidate_count,
    sum(canonical_count) AS canonical_count, sum(business_pass_count) AS business_pass_count,
    sum(download_success_count) AS download_success_count, sum(asset_write_count) AS asset_write_count,
    sum(ingested_count) AS ingested_count, sum(download_pending_count) AS download_pending_count,
    sum(undeduplicated_count) AS undeduplicated_count, sum(canonical_gaps) AS canonical_gaps,
    sum(business_pass_gaps) AS business_pass_gaps, sum(download_success_gaps) AS download_success_gaps
  FROM rollup_daily FINAL
  GROUP BY ALL
) AS r
WHERE run_count > 0;

CREATE OR REPLACE VIEW source_daily AS
SELECT
  business_day, package_id, source_type, source_id, platform,
  run_count, failed_run_count,
  r.candidate_count AS candidate_count,
  if(canonical_gaps > 0, NULL, r.canonical_count) AS canonical_count,
  if(business_pass_gaps > 0, NULL, r.business_pass_count) AS business_pass_count,
  if(download_success_gaps > 0, NULL, r.download_success_count) AS download_success_count,
  r.asset_write_count AS asset_write_count, r.ingested_count AS ingested_count,
  r.download_pending_count AS download_pending_count, r.undeduplicated_count AS undeduplicated_count,
  r.ingested_count / nullIf(r.candidate_count, 0) AS ingest_rate
FROM (
  SELECT business_day, package_id, source_type, source_id, platform,
    sum(run_count) AS run_count, sum(failed_run_count) AS failed_run_count, sum(candidate_count) AS candidate_count,
    sum(canonical_count) AS canonical_count, sum(business_pass_count) AS business_pass_count,
    sum(download_success_count) AS download_success_count, sum(asset_write_count) AS asset_write_count,
    sum(ingested_count) AS ingested_count, sum(download_pending_count) AS download_pending_count,
    sum(undeduplicated_count) AS undeduplicated_count, sum(canonical_gaps) AS canonical_gaps,
    sum(business_pass_gaps) AS business_pass_gaps, sum(download_success_gaps) AS download_success_gaps
  FROM rollup_source_daily FINAL
  GROUP BY ALL
) AS r
WHERE run_count > 0;

CREATE OR REPLACE VIEW sealed_day AS
SELECT
  business_day, package_id,
  JSONExtract(counts, 'candidate_count', 'UInt64') AS candidate_count,
  JSONExtract(counts, 'canonical_count', 'Nullable(UInt64)') AS canonical_count,
  JSONExtract(counts, 'business_pass_count', 'Nullable(UInt64)') AS business_pass_count,
  JSONExtract(counts, 'download_success_count', 'Nullable(UInt64)') AS download_success_count,
  JSONExtract(counts, 'asset_write_count', 'UInt64') AS asset_write_count,
  JSONExtract(counts, 'ingested_count', 'UInt64') AS ingested_count,
  JSONExtract(counts, 'ingest_rate', 'Nullable(Float64)') AS ingest_rate,
  sealed_at
FROM mirror_sealed_day FINAL;

CREATE OR REPLACE VIEW day_revision AS
SELECT
  revision_number, business_day, package_id,
  JSONExtract(before, 'candidate_count', 'UInt64') AS candidate_count_before,
  JSONExtract(before, 'canonical_count', 'Nullable(UInt64)') AS canonical_count_before,
  JSONExtract(before, 'business_pass_count', 'Nullable(UInt64)') AS business_pass_count_before,
  JSONExtract(before, 'download_success_count', 'Nullable(UInt64)') AS download_success_count_before,
  JSONExtract(before, 'asset_write_count', 'UInt64') AS asset_write_count_before,
  JSONExtract(before, 'ingested_count', 'UInt64') AS ingested_count_before,
  JSONExtract(before, 'ingest_rate', 'Nullable(Float64)') AS ingest_rate_before,
  JSONExtract(after, 'candidate_count', 'UInt64') AS candidate_count_after,
  JSONExtract(after, 'canonical_count', 'Nullable(UInt64)') AS canonical_count_after,
  JSONExtract(after, 'business_pass_count', 'Nullable(UInt64)') AS business_pass_count_after,
  JSONExtract(after, 'download_success_count', 'Nullable(UInt64)') AS download_success_count_after,
  JSONExtract(after, 'asset_write_count', 'UInt64') AS asset_write_count_after,
  JSONExtract(after, 'ingested_count', 'UInt64') AS ingested_count_after,
  JSONExtract(after, 'ingest_rate', 'Nullable(Float64)') AS ingest_rate_after,
  cause, reason, actor, batch_id, run_ids, created_at
FROM mirror_day_revision FINAL;

CREATE OR REPLACE VIEW direction_map AS
SELECT direction_id, direction_name, package_id
FROM mirror_direction FINAL;

-- Stored reports and the facts that they explode into. Nothing here is ever updated: every revision of a run keeps
-- its rows under its own report_id, a hash of its content, so a repeat collapses and run_current picks the one that counts.
-- Text that was not sent is empty here and NULL in the analysts' views.

CREATE TABLE IF NOT EXISTS report (
  run_id String,
  report_id UInt64,
  revision UInt64,
  package_id LowCardinality(String),
  source_type LowCardinality(String),
  source_id String,
  platform LowCardinality(String),
  status LowCardinality(String),
  error_code LowCardinality(String),
  started_at DateTime64(3, 'Asia/Singapore'),
  finished_at Nullable(DateTime64(3, 'Asia/Singapore')),
  -- From the lease; empty or NULL for a run that was never leased, whose version is the one that brought its source in.
  task_id String,
  version_id LowCardinality(String),
  scheduled_at Nullable(DateTime64(3, 'Asia/Singapore')),
  retry_count UInt8,
  schedule_period_before Nullable(UInt8),
  origin LowCardinality(String),
  actor LowCardinality(String),
  reason LowCardinality(String),
  batch_id LowCardinality(String),
  received_at DateTime64(3, 'Asia/Singapore'),
  is_counts_only Bool,
  candidate_count UInt32,
  canonical_count Nullable(UInt32),
  business_pass_count Nullable(UInt32),
  download_success_count Nullable(UInt32),
  asset_write_count UInt32,
  download_pending_count UInt32,
  written_keys Array(String),
  candidates Array(Tuple(
    candidate_id String,
    url String,
    asset_key String,
    title String,
    author String,
    published_ms Nullable(Int64),
    fetched_ms Nullable(Int64),
    media_ref String,
    stages_passed UInt8,
    steps Array(Tuple(
      stage_order UInt8,
      is_pass UInt8,
      rule_id String,
      rule_version String,
      reason_code String,
      retry_count UInt32,
      processed_ms Int64
    ))
  ))
)
ENGINE ReplacingMergeTree
ORDER BY (run_id, report_id, batch_id)
-- The log forgets a report once it is here, so it must be on disk by then. All else can be remade from this table.
SETTINGS index_granularity = 256, fsync_after_insert = 1, fsync_part_directory = 1;

-- Backfills that were undone. Their reports stay stored, and count only if they also came another way.
CREATE TABLE IF NOT EXISTS undone_batch (batch_id String)
ENGINE ReplacingMergeTree
ORDER BY batch_id
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS candidate_fact (
  package_id LowCardinality(String),
  business_day Date,
  started_at DateTime64(3, 'Asia/Singapore'),
  report_id UInt64,
  position UInt16,
  run_id String,
  source_type LowCardinality(String),
  source_id String,
  platform LowCardinality(String),
  candidate_id String,
  url String,
  asset_key String,
  title String,
  author String,
  published_at Nullable(DateTime64(3, 'Asia/Singapore')),
  fetched_at Nullable(DateTime64(3, 'Asia/Singapore')),
  media_ref String,
  stages_passed UInt8,
  -- The first step that rejected it; stage 0 when none did.
  rejected_stage_order UInt8,
  rejected_rule_id LowCardinality(String),
  rejected_rule_version LowCardinality(String),
  rejected_reason_code LowCardinality(String),
  download_reason_code LowCardinality(String),
  download_retry_count UInt32,
  download_finished_at Nullable(DateTime64(3, 'Asia/Singapore')),
  written_at Nullable(DateTime64(3, 'Asia/Singapore')),
  run_status LowCardinality(String)
)
ENGINE ReplacingMergeTree
ORDER BY (package_id, business_day, started_at, report_id, position)
SETTINGS index_granularity = 2048;

CREATE MATERIALIZED VIEW IF NOT EXISTS explode_candidates TO candidate_fact AS
WITH
  arrayFirst(step -> NOT step.is_pass, c.steps) AS rejection,
  arrayLast(step -> step.stage_order = 4, c.steps) AS download
SELECT
  package_id, toDate(started_at) AS business_day, started_at, report_id, position, run_id, source_type, source_id, platform,
  c.candidate_id AS candidate_id, c.url AS url, c.asset_key AS asset_key, c.title AS title, c.author AS author,
  fromUnixTimestamp64Milli(c.published_ms) AS published_at,
  fromUnixTimestamp64Milli(c.fetched_ms) AS fetched_at,
  c.media_ref AS media_ref,
  c.stages_passed AS stages_passed,
  rejection.stage_order AS rejected_stage_order,
  rejection.rule_id AS rejected_rule_id,
  rejection.rule_version AS rejected_rule_version,
  rejection.reason_code AS rejected_reason_code,
  if(rejection.stage_order = 4, rejection.reason_code, download.reason_code) AS download_reason_code,
  download.retry_count AS download_retry_count,
  if(download.stage_order = 4, fromUnixTimestamp64Milli(download.processed_ms), NULL) AS download_finished_at,
  if(
    c.stages_passed = 4,
    fromUnixTimestamp64Milli(arrayMin(step -> step.processed_ms, arrayFilter(step -> step.stage_order = 5, c.steps))),
    NULL
  ) AS written_at,
  status AS run_status
FROM report
ARRAY JOIN candidates AS c, arrayEnumerate(candidates) AS position
WHERE status != 'voided';

CREATE TABLE IF NOT EXISTS step_fact (
  package_id LowCardinality(String),
  business_day Date,
  started_at DateTime64(3, 'Asia/Singapore'),
  report_id UInt64,
  position UInt16,
  step_number UInt32,
  run_id LowCardinality(String),
  source_type LowCardinality(String),
  source_id LowCardinality(String),
  candidate_id String,
  -- 2 canonicalized to 5 asset_written. Being saved, stage 1, is the row in candidate_fact.
  stage_order UInt8,
  is_pass Bool,
  rule_id LowCardinality(String),
  rule_version LowCardinality(String),
  reason_code LowCardinality(String),
  retry_count UInt32,
  processed_at DateTime64(3, 'Asia/Singapore')
)
ENGINE ReplacingMergeTree
ORDER BY (package_id, business_day, started_at, report_id, position, step_number);

CREATE MATERIALIZED VIEW IF NOT EXISTS explode_steps TO step_fact AS
SELECT
  package_id, toDate(started_at) AS business_day, started_at, report_id, position, step_number, run_id, source_type,
  source_id, candidate_id,
  s.stage_order AS stage_order, s.is_pass AS is_pass, s.rule_id AS rule_id, s.rule_version AS rule_version,
  s.reason_code AS reason_code, s.retry_count AS retry_count, fromUnixTimestamp64Milli(s.processed_ms) AS processed_at
FROM (
  SELECT
    package_id, started_at, report_id, position, run_id, source_type, source_id,
    c.candidate_id AS candidate_id, c.steps AS steps
  FROM report
  ARRAY JOIN candidates AS c, arrayEnumerate(candidates) AS position
  WHERE status != 'voided'
)
ARRAY JOIN steps AS s, arrayEnumerate(steps) AS step_number;

-- Ordered by video first: one read gives its primary in each package and its first write in the whole library.
CREATE TABLE IF NOT EXISTS write_fact (
  asset_key String,
  package_id LowCardinality(String),
  report_id UInt64,
  candidate_id String,
  run_id String,
  source_id String,
  started_at DateTime64(3, 'Asia/Singapore'),
  written_at DateTime64(3, 'Asia/Singapore')
)
ENGINE ReplacingMergeTree
ORDER BY (asset_key, package_id, report_id, candidate_id)
SETTINGS index_granularity = 256;

CREATE MATERIALIZED VIEW IF NOT EXISTS collect_writes TO write_fact AS
SELECT asset_key, package_id, report_id, candidate_id, run_id, source_id, started_at, assumeNotNull(written_at) AS written_at
FROM candidate_fact
WHERE stages_passed = 4;

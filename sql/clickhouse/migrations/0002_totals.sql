-- What the fold derives from the facts. Each row is recomputed whole and replaces the one with a lower version.

-- The report that counts for each run; report_id 0 when none does.
CREATE TABLE IF NOT EXISTS run_current (
  run_id String,
  report_id UInt64,
  version UInt64
)
ENGINE ReplacingMergeTree(version)
ORDER BY run_id
SETTINGS index_granularity = 256;

-- The write that a video counts for in a package; report_id 0 once it has none.
CREATE TABLE IF NOT EXISTS asset_primary (
  asset_key String,
  package_id LowCardinality(String),
  run_id String,
  report_id UInt64,
  candidate_id String,
  is_first_in_library Bool,
  version UInt64
)
ENGINE ReplacingMergeTree(version)
ORDER BY (asset_key, package_id)
SETTINGS index_granularity = 256;

-- A fold's working notes. They outlive a crash, so that the next fold finishes what this one began.
CREATE TABLE IF NOT EXISTS fold_run (version UInt64, run_id String)
ENGINE MergeTree ORDER BY version;

CREATE TABLE IF NOT EXISTS fold_primary_change (
  version UInt64,
  asset_key String,
  package_id LowCardinality(String),
  run_id String,
  report_id UInt64,
  candidate_id String,
  is_first_in_library Bool,
  previous_run_id String
)
ENGINE MergeTree ORDER BY version;

-- A row for every report. One that does not count holds zeros, so a bucket that it left is still recomputed.
-- A stage that was not reported is 0 with a 1 in its gaps column: sums stay plain, and readers turn a gap into NULL.
CREATE TABLE IF NOT EXISTS run_total (
  package_id LowCardinality(String),
  business_day Date,
  started_at DateTime64(3, 'Asia/Singapore'),
  run_id String,
  report_id UInt64,
  revision UInt64,
  source_type LowCardinality(String),
  source_id String,
  platform LowCardinality(String),
  status LowCardinality(String),
  error_code LowCardinality(String),
  finished_at Nullable(DateTime64(3, 'Asia/Singapore')),
  task_id String,
  version_id LowCardinality(String),
  scheduled_at Nullable(DateTime64(3, 'Asia/Singapore')),
  retry_count UInt8,
  schedule_period_before Nullable(UInt8),
  received_at DateTime64(3, 'Asia/Singapore'),
  is_counts_only Bool,
  run_count UInt32, failed_run_count UInt32, candidate_count UInt32, canonical_count UInt32,
  business_pass_count UInt32, download_success_count UInt32, asset_write_count UInt32, ingested_count UInt32,
  download_pending_count UInt32, undeduplicated_count UInt32, library_count UInt32, canonical_gaps UInt32,
  business_pass_gaps UInt32, download_success_gaps UInt32,
  version UInt64
)
ENGINE ReplacingMergeTree(version)
ORDER BY (package_id, business_day, started_at, run_id, report_id)
SETTINGS index_granularity = 1024;

CREATE TABLE IF NOT EXISTS run_total_by_source AS run_total
ENGINE ReplacingMergeTree(version)
ORDER BY (source_id, business_day, started_at, run_id, report_id)
SETTINGS index_granularity = 256;

CREATE MATERIALIZED VIEW IF NOT EXISTS copy_run_total TO run_total_by_source AS SELECT * FROM run_total;

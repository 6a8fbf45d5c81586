-- Inserting keys into touched_bucket makes these views recompute just those rows from run_total. A view that added up
-- inserts could take nothing back, and would count a redelivery twice.

CREATE TABLE IF NOT EXISTS touched_bucket (
  package_id LowCardinality(String),
  business_day Date,
  bucket DateTime('Asia/Singapore'),
  source_id String,
  version UInt64
)
ENGINE Null;

-- By package and quarter of an hour.
CREATE TABLE IF NOT EXISTS rollup_15min (
  bucket DateTime('Asia/Singapore'), package_id LowCardinality(String),
  source_type LowCardinality(String), platform LowCardinality(String),
  run_count UInt64, failed_run_count UInt64, candidate_count UInt64, canonical_count UInt64,
  business_pass_count UInt64, download_success_count UInt64, asset_write_count UInt64, ingested_count UInt64,
  download_pending_count UInt64, undeduplicated_count UInt64, library_count UInt64, canonical_gaps UInt64,
  business_pass_gaps UInt64, download_success_gaps UInt64,
  version UInt64
)
ENGINE ReplacingMergeTree(version)
ORDER BY (bucket, package_id, source_type, platform)
SETTINGS index_granularity = 1024;

CREATE MATERIALIZED VIEW IF NOT EXISTS roll_up_15min TO rollup_15min AS
SELECT
  toStartOfFifteenMinutes(started_at) AS bucket, package_id, source_type, platform,
  sum(r.run_count) AS run_count, sum(r.failed_run_count) AS failed_run_count,
  sum(r.candidate_count) AS candidate_count, sum(r.canonical_count) AS canonical_count,
  sum(r.business_pass_count) AS business_pass_count, sum(r.download_success_count) AS download_success_count,
  sum(r.asset_write_count) AS asset_write_count, sum(r.ingested_count) AS ingested_count,
  sum(r.download_pending_count) AS download_pending_count, sum(r.undeduplicated_count) AS undeduplicated_count,
  sum(r.library_count) AS library_count, sum(r.canonical_gaps) AS canonical_gaps,
  sum(r.business_pass_gaps) AS business_pass_gaps, sum(r.download_success_gaps) AS download_success_gaps,
  any(fold.version) AS version
FROM (SELECT max(version) AS version FROM touched_bucket) AS fold
CROSS JOIN (
  SELECT * EXCEPT version FROM run_total FINAL
  WHERE (package_id, business_day) IN (SELECT package_id, business_day FROM touched_bucket)
    AND (package_id, toStartOfFifteenMinutes(started_at)) IN (SELECT package_id, bucket FROM touched_bucket)
) AS r
GROUP BY bucket, package_id, source_type, platform;

-- By package and business day.
CREATE TABLE IF NOT EXISTS rollup_daily (
  business_day Date, package_id LowCardinality(String),
  source_type LowCardinality(String), platform LowCardinality(String),
  run_count UInt64, failed_run_count UInt64, candidate_count UInt64, canonical_count UInt64,
  business_pass_count UInt64, download_success_count UInt64, asset_write_count UInt64, ingested_count UInt64,
  download_pending_count UInt64, undeduplicated_count UInt64, library_count UInt64, canonical_gaps UInt64,
  business_pass_gaps UInt64, download_success_gaps UInt64,
  -- Distinct sources with a succeeded run, and those of them that fetched something in one.
  completed_source_count UInt64, productive_source_count UInt64,
  version UInt64
)
ENGINE ReplacingMergeTree(version)
ORDER BY (business_day, package_id, source_type, platform)
SETTINGS index_granularity = 1024;

CREATE MATERIALIZED VIEW IF NOT EXISTS roll_up_daily TO rollup_daily AS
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
  any(fold.version) AS version
FROM (SELECT max(version) AS version FROM touched_bucket) AS fold
CROSS JOIN (
  SELECT * EXCEPT version FROM run_total FINAL
  WHERE (package_id, business_day) IN (SELECT package_id, business_day FROM touched_bucket)
) AS r
GROUP BY business_day, package_id, source_type, platform;

-- By source and business day.
CREATE TABLE IF NOT EXISTS rollup_source_daily (
  business_day Date, source_id String, package_id LowCardinality(String),
  source_type LowCardinality(String), platform LowCardinality(String),
  run_count UInt64, failed_run_count UInt64, candidate_count UInt64, canonical_count UInt64,
  business_pass_count UInt64, download_success_count UInt64, asset_write_count UInt64, ingested_count UInt64,
  download_pending_count UInt64, undeduplicated_count UInt64, library_count UInt64, canonical_gaps UInt64,
  business_pass_gaps UInt64, download_success_gaps UInt64,
  version UInt64
)
ENGINE ReplacingMergeTree(version)
ORDER BY (business_day, package_id, source_id)
SETTINGS index_granularity = 1024;

CREATE MATERIALIZED VIEW IF NOT EXISTS roll_up_source_daily TO rollup_source_daily AS
SELECT
  business_day, source_id, package_id, source_type, platform,
  sum(r.run_count) AS run_count, sum(r.failed_run_count) AS failed_run_count,
  sum(r.candidate_count) AS candidate_count, sum(r.canonical_count) AS canonical_count,
  sum(r.business_pass_count) AS business_pass_count, sum(r.download_success_count) AS download_success_count,
  sum(r.asset_write_count) AS asset_write_count, sum(r.ingested_count) AS ingested_count,
  sum(r.download_pending_count) AS download_pending_count, sum(r.undeduplicated_count) AS undeduplicated_count,
  sum(r.library_count) AS library_count, sum(r.canonical_gaps) AS canonical_gaps,
  sum(r.business_pass_gaps) AS business_pass_gaps, sum(r.download_success_gaps) AS download_success_gaps,
  any(fold.version) AS version
FROM (SELECT max(version) AS version FROM touched_bucket) AS fold
CROSS JOIN (
  SELECT * EXCEPT version FROM run_total_by_source FINAL
  WHERE (source_id, business_day) IN (SELECT source_id, business_day FROM touched_bucket)
) AS r
GROUP BY business_day, source_id, package_id, source_type, platform;

-- By source, over its whole life.
CREATE TABLE IF NOT EXISTS rollup_source (
  source_id String, package_id LowCardinality(String),
  source_type LowCardinality(String), platform LowCardinality(String),
  run_count UInt64, failed_run_count UInt64, candidate_count UInt64, canonical_count UInt64,
  business_pass_count UInt64, download_success_count UInt64, asset_write_count UInt64, ingested_count UInt64,
  download_pending_count UInt64, undeduplicated_count UInt64, library_count UInt64, canonical_gaps UInt64,
  business_pass_gaps UInt64, download_success_gaps UInt64,
  first_run_at Nullable(DateTime64(3, 'Asia/Singapore')),
  last_run_at Nullable(DateTime64(3, 'Asia/Singapore')),
  version UInt64
)
ENGINE ReplacingMergeTree(version)
ORDER BY (package_id, source_id)
SETTINGS index_granularity = 1024;

CREATE MATERIALIZED VIEW IF NOT EXISTS roll_up_source TO rollup_source AS
SELECT
  source_id, package_id, source_type, platform,
  sum(r.run_count) AS run_count, sum(r.failed_run_count) AS failed_run_count,
  sum(r.candidate_count) AS candidate_count, sum(r.canonical_count) AS canonical_count,
  sum(r.business_pass_count) AS business_pass_count, sum(r.download_success_count) AS download_success_count,
  sum(r.asset_write_count) AS asset_write_count, sum(r.ingested_count) AS ingested_count,
  sum(r.download_pending_count) AS download_pending_count, sum(r.undeduplicated_count) AS undeduplicated_count,
  sum(r.library_count) AS library_count, sum(r.canonical_gaps) AS canonical_gaps,
  sum(r.business_pass_gaps) AS business_pass_gaps, sum(r.download_success_gaps) AS download_success_gaps,
  minOrNullIf(started_at, r.run_count > 0) AS first_run_at,
  maxOrNullIf(started_at, r.run_count > 0) AS last_run_at,
  any(fold.version) AS version
FROM (SELECT max(version) AS version FROM touched_bucket) AS fold
CROSS JOIN (
  SELECT * EXCEPT version FROM run_total_by_source FINAL
  WHERE source_id IN (SELECT source_id FROM touched_bucket)
) AS r
GROUP BY source_id, package_id, source_type, platform;

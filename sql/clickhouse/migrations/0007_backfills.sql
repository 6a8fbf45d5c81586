-- Scratch space for dry runs. Nothing here counts.

-- Reports take the same shape as when they are stored, with the dry run's id as their batch_id.
CREATE TABLE IF NOT EXISTS preview_inbox AS report ENGINE Null;

CREATE TABLE IF NOT EXISTS preview_report (
  preview_id LowCardinality(String),
  run_id String,
  report_id UInt64,
  revision UInt64,
  package_id LowCardinality(String),
  started_at DateTime64(3, 'Asia/Singapore'),
  status LowCardinality(String),
  is_counts_only Bool,
  candidate_count UInt32,
  canonical_count Nullable(UInt32),
  business_pass_count Nullable(UInt32),
  download_success_count Nullable(UInt32),
  asset_write_count UInt32,
  download_pending_count UInt32,
  written_keys Array(String),
  writes Array(Tuple(asset_key String, candidate_id String, written_ms Int64)),
  -- Empty unless the report would be held.
  queue LowCardinality(String),
  reason_code LowCardinality(String),
  detail String,
  -- In a comparison: 1 for a report that would begin to count, -1 for the one that it would replace.
  sign Int8,
  -- By the engine's clock, because that is the one that a TTL is held against.
  expires_at DateTime DEFAULT now() + INTERVAL 1 DAY
)
ENGINE MergeTree
ORDER BY (preview_id, run_id)
TTL expires_at
SETTINGS index_granularity = 1024;

CREATE MATERIALIZED VIEW IF NOT EXISTS stage_preview TO preview_report AS
SELECT
  batch_id AS preview_id, run_id, report_id, revision, package_id, started_at, status, is_counts_only, candidate_count,
  canonical_count, business_pass_count, download_success_count, asset_write_count, download_pending_count, written_keys,
  arrayMap(
    c -> (c.asset_key, c.candidate_id, arrayMin(s -> s.processed_ms, arrayFilter(s -> s.stage_order = 5, c.steps))),
    arrayFilter(c -> c.stages_passed = 4 AND status != 'voided', candidates)
  ) AS writes
FROM preview_inbox;

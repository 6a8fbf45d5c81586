-- A copy of run_lease, with what its task says of it. Run ids sort by creation, so a span of time is a span of keys.
-- FINAL must read every copy of a key, so a search by another column finds its keys first, without FINAL.
CREATE TABLE IF NOT EXISTS mirror_lease (
  run_id String,
  task_id String,
  package_id LowCardinality(String),
  version_id LowCardinality(String),
  source_type LowCardinality(String),
  source_id String,
  platform LowCardinality(String),
  worker_id LowCardinality(String),
  attempt UInt32,
  retry_count UInt8,
  schedule_period_before UInt8,
  scheduled_at DateTime64(3, 'Asia/Singapore'),
  leased_at DateTime64(3, 'Asia/Singapore'),
  -- Known for a lease that ran out, and for the last one of a closed task.
  ended_at Nullable(DateTime64(3, 'Asia/Singapore')),
  -- running, succeeded, failed, expired, cancelled or released.
  outcome LowCardinality(String),
  error_code LowCardinality(String),
  is_gone UInt8,
  version UInt64,
  INDEX by_time leased_at TYPE minmax GRANULARITY 1,
  INDEX by_source source_id TYPE bloom_filter GRANULARITY 1
)
ENGINE ReplacingMergeTree(version, is_gone)
ORDER BY run_id
SETTINGS index_granularity = 1024;

-- Copies of Postgres rows, for joins. is_gone marks a row that no longer exists there.

CREATE TABLE IF NOT EXISTS mirror_package (
  package_id String,
  name String,
  owner String,
  description String,
  status LowCardinality(String),
  is_sample Bool,
  version_id Nullable(String),
  created_at DateTime64(3, 'Asia/Singapore'),
  updated_at DateTime64(3, 'Asia/Singapore'),
  deleted_at Nullable(DateTime64(3, 'Asia/Singapore')),
  is_gone UInt8,
  version UInt64
)
ENGINE ReplacingMergeTree(version, is_gone)
ORDER BY package_id;

CREATE TABLE IF NOT EXISTS mirror_source (
  source_id String,
  source_type LowCardinality(String),
  package_id LowCardinality(String),
  platform LowCardinality(String),
  label String,
  account_url Nullable(String),
  origin Nullable(String),
  category_l1 LowCardinality(String),
  category_l2 LowCardinality(String),
  category_l3 LowCardinality(String),
  version_id LowCardinality(String),
  identity_status LowCardinality(String),
  created_at DateTime64(3, 'Asia/Singapore'),
  deleted_at Nullable(DateTime64(3, 'Asia/Singapore')),
  schedule_policy_id String,
  priority LowCardinality(String),
  status LowCardinality(String),
  previous_schedule_period Nullable(UInt8),
  schedule_period UInt8,
  next_run_at Nullable(DateTime64(3, 'Asia/Singapore')),
  rule_version Nullable(String),
  enabled Bool,
  consecutive_low_yield_runs UInt32,
  completed_at Nullable(DateTime64(3, 'Asia/Singapore')),
  idempotency_key Nullable(String),
  is_gone UInt8,
  version UInt64
)
ENGINE ReplacingMergeTree(version, is_gone)
ORDER BY source_id
SETTINGS index_granularity = 1024;

CREATE TABLE IF NOT EXISTS mirror_frequency_event (
  frequency_event_id String,
  package_id LowCardinality(String),
  source_type LowCardinality(String),
  source_id String,
  run_id Nullable(String),
  old_schedule_period UInt8,
  new_schedule_period UInt8,
  reason_code LowCardinality(String),
  business_pass_count Nullable(UInt32),
  rule_version LowCardinality(String),
  triggered_by LowCardinality(String),
  next_run_at Nullable(DateTime64(3, 'Asia/Singapore')),
  created_at DateTime64(3, 'Asia/Singapore'),
  is_gone UInt8,
  version UInt64
)
ENGINE ReplacingMergeTree(version, is_gone)
ORDER BY frequency_event_id;

-- counts, before and after are JSON, as in Postgres.
CREATE TABLE IF NOT EXISTS mirror_sealed_day (
  sealed_day_id String,
  package_id LowCardinality(String),
  business_day Date,
  counts String,
  sealed_at DateTime64(3, 'Asia/Singapore'),
  is_gone UInt8,
  version UInt64
)
ENGINE ReplacingMergeTree(version, is_gone)
ORDER BY sealed_day_id;

CREATE TABLE IF NOT EXISTS mirror_day_revision (
  revision_number UInt64,
  package_id LowCardinality(String),
  business_day Date,
  before String,
  after String,
  cause LowCardinality(String),
  reason String,
  actor LowCardinality(String),
  batch_id Nullable(String),
  run_ids Array(String),
  created_at DateTime64(3, 'Asia/Singapore'),
  is_gone UInt8,
  version UInt64
)
ENGINE ReplacingMergeTree(version, is_gone)
ORDER BY revision_number;

CREATE TABLE IF NOT EXISTS mirror_direction (
  direction_id String,
  direction_name String,
  package_id String,
  is_gone UInt8,
  version UInt64
)
ENGINE ReplacingMergeTree(version, is_gone)
ORDER BY direction_id;

-- Empty until all that Postgres held before this warehouse existed has been queued for it.
CREATE TABLE IF NOT EXISTS mirror_seeded (is_seeded Bool)
ENGINE ReplacingMergeTree
ORDER BY is_seeded;

CREATE TABLE IF NOT EXISTS mirror_audit (
  audit_id String,
  action LowCardinality(String),
  actor LowCardinality(String),
  package_id Nullable(String),
  source_id Nullable(String),
  batch_id Nullable(String),
  file_sha256 Nullable(String),
  row_number Nullable(UInt32),
  idempotency_key Nullable(String),
  before_value Nullable(String),
  after_value Nullable(String),
  created_at DateTime64(3, 'Asia/Singapore'),
  is_gone UInt8,
  version UInt64
)
ENGINE ReplacingMergeTree(version, is_gone)
ORDER BY audit_id;

CREATE OR REPLACE VIEW operation_audit AS
SELECT
  audit_id, action, actor, package_id, source_id, batch_id, file_sha256, row_number, idempotency_key, before_value,
  after_value, created_at, toDate(created_at) AS business_day
FROM mirror_audit FINAL;

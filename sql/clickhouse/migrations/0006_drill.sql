-- Every fetch of a video, ordered by video, so that tracing a URL reads no other video's history.
CREATE TABLE IF NOT EXISTS fetch_fact (
  asset_key String,
  started_at DateTime64(3, 'Asia/Singapore'),
  report_id UInt64,
  candidate_id String,
  run_id String,
  package_id LowCardinality(String),
  platform LowCardinality(String),
  stages_passed UInt8
)
ENGINE ReplacingMergeTree
ORDER BY (asset_key, started_at, report_id, candidate_id)
SETTINGS index_granularity = 1024;

CREATE MATERIALIZED VIEW IF NOT EXISTS collect_fetches TO fetch_fact AS
SELECT asset_key, started_at, report_id, candidate_id, run_id, package_id, platform, stages_passed
FROM candidate_fact
WHERE asset_key != '';

-- The library: a row for each video that a counting report wrote. warehouse/write/library.ts keeps these tables.

-- is_gone marks a video that no counting report writes any more. A blocked video keeps its row, so read the view asset.
CREATE TABLE IF NOT EXISTS library_video (
  asset_key String,
  platform LowCardinality(String),
  url String,
  title Nullable(String),
  author Nullable(String),
  published_at Nullable(DateTime64(3, 'Asia/Singapore')),
  author_id Nullable(String),
  description Nullable(String),
  duration_seconds Nullable(Float64),
  width Nullable(UInt32),
  height Nullable(UInt32),
  view_count Nullable(UInt64),
  like_count Nullable(UInt64),
  language LowCardinality(Nullable(String)),
  tags Array(String),
  categories Array(String),
  availability LowCardinality(Nullable(String)),
  age_limit Nullable(UInt8),
  is_live Nullable(Bool),
  thumbnail_url Nullable(String),
  thumbnail_ref Nullable(String),
  media_bytes Nullable(UInt64),
  attributes Map(String, String),
  has_tags Bool,
  has_categories Bool,
  has_attributes Bool,
  media_ref Nullable(String),
  package_ids Array(LowCardinality(String)),
  -- Of its first write. The day is that of the run's start, as in the figures.
  first_ingested_at DateTime64(3, 'Asia/Singapore'),
  business_day Date,
  -- What a block of its author would be called.
  author_key String,
  -- A hash of the columns above, which tells a correction from a repeat.
  digest UInt64,
  -- Whether the feed's last word is that the video is in the library. It trails a block by a moment.
  is_announced Bool,
  is_gone UInt8,
  version UInt64
)
ENGINE ReplacingMergeTree(version, is_gone)
ORDER BY asset_key
SETTINGS index_granularity = 1024;

-- The feed. Rows are only ever added, and those of one version have one stamp, a random number.
CREATE TABLE IF NOT EXISTS library_change (
  version UInt64,
  asset_key String,
  change LowCardinality(String),
  stamp UInt32,
  changed_at DateTime64(3, 'Asia/Singapore')
)
ENGINE ReplacingMergeTree
ORDER BY (version, asset_key)
-- A rebuild cannot make it again.
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- Videos that wait to be recomputed, in portions. The table library_queue in Postgres lists those that are left.
CREATE TABLE IF NOT EXISTS library_stale (version UInt64, portion UInt32, asset_key String)
ENGINE MergeTree
ORDER BY (version, portion);

-- New rows of library_video, with what the feed will say of each; empty for nothing. They count once Postgres says so.
CREATE TABLE IF NOT EXISTS library_draft AS library_video
ENGINE MergeTree
PARTITION BY version
ORDER BY tuple()
SETTINGS index_granularity = 8192;

ALTER TABLE library_draft ADD COLUMN IF NOT EXISTS change LowCardinality(String);

-- Fetches that knew the same fields have the same field_set, and only the latest of them can give a video a value.
-- One that was stored without this column is a set of its own.
ALTER TABLE fetch_fact ADD COLUMN IF NOT EXISTS field_set UInt64 DEFAULT report_id;

ALTER TABLE collect_fetches MODIFY QUERY
SELECT
  asset_key, started_at, report_id, candidate_id, run_id, package_id, platform, stages_passed,
  cityHash64(
    title != '', author != '', media_ref != '', isNotNull(published_at), isNotNull(author_id), isNotNull(description),
    isNotNull(duration_seconds), isNotNull(width), isNotNull(height), isNotNull(view_count), isNotNull(like_count),
    isNotNull(language), isNotNull(availability), isNotNull(age_limit), isNotNull(is_live), isNotNull(thumbnail_url),
    isNotNull(thumbnail_ref), isNotNull(media_bytes), has_tags, has_categories, has_attributes
  ) AS field_set
FROM candidate_fact
WHERE asset_key != '';

-- block_key is an asset key, or an author's key such as tiktok:@name.
CREATE TABLE IF NOT EXISTS mirror_block (
  block_key String,
  is_gone UInt8,
  version UInt64
)
ENGINE ReplacingMergeTree(version, is_gone)
ORDER BY block_key;

-- ref is a media_ref or a thumbnail_ref. A write after deleted_at has stored the file again.
CREATE TABLE IF NOT EXISTS mirror_deleted_file (
  ref String,
  asset_key String,
  deleted_at DateTime64(3, 'Asia/Singapore'),
  is_gone UInt8,
  version UInt64
)
ENGINE ReplacingMergeTree(version, is_gone)
ORDER BY ref;

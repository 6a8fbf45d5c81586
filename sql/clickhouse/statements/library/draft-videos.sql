-- Recomputes a portion of videos, and drafts those that differ from the library. What has a dollar sign is in
-- warehouse/write/library-drafts.ts.
INSERT INTO library_draft (asset_key, $columns, author_key, digest, is_announced, is_gone, version, change)
WITH
  videos AS (SELECT asset_key FROM library_stale WHERE version = {queued: UInt64} AND portion = {portion: UInt32}),
  counted_reports AS (
    SELECT report_id FROM run_current FINAL WHERE run_id IN (SELECT run_id FROM fetch_fact WHERE asset_key IN videos)
  ),
  -- However often a video was fetched, the wide rows of only a few fetches are read.
  deciding_reports AS (
    SELECT DISTINCT package_id, toDate(started_at), started_at, report_id
    FROM (
      SELECT package_id, started_at, report_id
      FROM fetch_fact FINAL
      WHERE asset_key IN videos AND report_id IN counted_reports
      ORDER BY started_at DESC, report_id DESC
      LIMIT 1 BY asset_key, field_set
    )
  ),
  deletions AS (
    SELECT asset_key, mapFromArrays(groupArray(ref), groupArray(deleted_at)) AS deleted_at_by_ref
    FROM mirror_deleted_file FINAL
    GROUP BY asset_key
  ),
  fields AS (
    SELECT asset_key, $latest_values
    FROM (
      -- The order of (started_at, report_id, position). One number is far cheaper to keep for each field than a tuple.
      SELECT *,
        bitShiftLeft(toInt128(toUnixTimestamp64Milli(started_at)), 80) + bitShiftLeft(toInt128(report_id), 16) + position AS rank
      FROM candidate_fact FINAL
      PREWHERE (package_id, business_day, started_at, report_id) IN deciding_reports AND asset_key IN videos
    ) AS fetched
    LEFT ANY JOIN deletions USING (asset_key)
    GROUP BY asset_key
  ),
  writes AS (
    SELECT
      asset_key, arraySort(groupUniqArray(toString(package_id))) AS package_ids, min(written_at) AS first_ingested_at,
      toDate(argMin(started_at, (written_at, started_at))) AS business_day
    FROM write_fact
    WHERE asset_key IN videos AND report_id IN counted_reports
    GROUP BY asset_key
  )
SELECT
  asset_key, $columns, $author_key AS author_key,
  cityHash64(formatRowNoNewline('RowBinary', $columns)) AS digest,
  NOT is_gone AND $is_unblocked AS is_announced,
  empty(package_ids) AS is_gone,
  {version: UInt64},
  multiIf(
    is_announced AND NOT was_announced, 'added',
    was_announced AND NOT is_announced, 'removed',
    is_announced AND digest != held_digest, 'updated',
    ''
  ) AS change
FROM (SELECT *, substringIndex(asset_key, ':', 1) AS platform FROM fields JOIN writes USING (asset_key)) AS due
FULL JOIN (
  SELECT asset_key, max(digest) AS held_digest, max(is_announced) AS was_announced
  FROM (
    SELECT asset_key, digest, is_announced AND NOT {is_sweep: Bool} AS is_announced
    FROM library_video FINAL WHERE asset_key IN videos
    UNION ALL
    -- A sweep trusts only the feed to know what the feed has said.
    SELECT asset_key, 0, argMax(change, version) != 'removed'
    FROM library_change WHERE {is_sweep: Bool} AND asset_key IN videos GROUP BY asset_key
  )
  GROUP BY asset_key
) AS held USING (asset_key)
WHERE change != '' OR digest != held_digest OR {is_sweep: Bool}

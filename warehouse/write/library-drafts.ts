// The statements that draft rows of the library. A draft changes nothing until library.ts accepts it.
import { COLLECTION_FIELDS, VIDEO_FIELD_NAMES } from '../../core/video-fields.ts';
import { statement } from '../../infra/sql-files.ts';
import { authorKeySql, BLOCK_KEYS } from '../blocks.ts';

const collections: readonly string[] = COLLECTION_FIELDS;
const each = (names: readonly string[], value: (name: string) => string) =>
  names.map((name) => ({ name, value: value(name) }));

/** A file that a takedown deleted is named only by a fetch that came after. */
const latestRef = (name: string) =>
  `argMax(if(deleted_at_by_ref[ifNull(fetched.${name}, '')] < ifNull(fetched.written_at, fetched.started_at), nullIf(fetched.${name}, ''), NULL), rank)`;

/** Each field has the value of the latest fetch that knew it. `argMax` passes over NULL. */
const LATEST_VALUES = [
  ...each(['url', 'published_at'], (name) => `argMax(fetched.${name}, rank)`),
  ...each(['title', 'author'], (name) => `argMax(nullIf(fetched.${name}, ''), rank)`),
  ...each(['media_ref'], latestRef),
  ...each(VIDEO_FIELD_NAMES, (name) => {
    if (collections.includes(name)) return `argMaxIf(fetched.${name}, rank, fetched.has_${name})`;
    return name === 'thumbnail_ref' ? latestRef(name) : `argMax(fetched.${name}, rank)`;
  }),
  ...each(
    collections.map((name) => `has_${name}`),
    (name) => `max(fetched.${name})`,
  ),
];

const IS_UNBLOCKED = `asset_key NOT IN ${BLOCK_KEYS} AND author_key NOT IN ${BLOCK_KEYS}`;

const PARTS: Record<string, string> = {
  // Their order is part of the digest. Changing it makes the feed say that every video was updated.
  $columns: ['platform', ...LATEST_VALUES.map(({ name }) => name), 'package_ids, first_ingested_at, business_day'].join(
    ', ',
  ),
  $latest_values: LATEST_VALUES.map(({ name, value }) => `${value} AS ${name}`).join(', '),
  $author_key: authorKeySql('platform', 'author_id'),
  $is_unblocked: IS_UNBLOCKED,
};

export const DRAFT_VIDEOS = statement('clickhouse', 'library/draft-videos', PARTS);

const LIFTED_KEYS = '(SELECT block_key FROM mirror_block WHERE is_gone AND version > {since: UInt64})';

/**
 * The videos that were blocked or let back in since the feed last spoke of them. One whose block came and went in
 * between is said to be updated, because an export of that moment lacked it.
 */
export const DRAFT_BLOCKS = `
  INSERT INTO library_draft
  SELECT * EXCEPT is_unblocked REPLACE (is_unblocked AS is_announced, {version: UInt64} AS version),
    multiIf(NOT is_unblocked, 'removed', video.is_announced, 'updated', 'added')
  FROM (
    SELECT *, ${IS_UNBLOCKED} AS is_unblocked FROM library_video FINAL
    WHERE asset_key IN (
      SELECT asset_key FROM library_video FINAL
      WHERE is_announced != (${IS_UNBLOCKED}) OR asset_key IN ${LIFTED_KEYS} OR author_key IN ${LIFTED_KEYS}
    )
  ) AS video
  WHERE video.is_announced OR is_unblocked`;

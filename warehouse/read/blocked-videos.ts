// The videos that blocks cover, and their files.
import type { Block } from '../../core/contracts/blocks.ts';
import { SAMPLE_THUMBNAIL_REF } from '../../core/media.ts';
import { onlyRow } from '../../infra/postgres/database.ts';
import { authorKeySql, BLOCK_KEYS } from '../blocks.ts';
import type { ReadContext } from './query.ts';

type Covering = Pick<Block, 'kind' | 'block_key'>;

const keysOf = (blocks: Covering[], kind: Block['kind']) =>
  blocks.filter((block) => block.kind === kind).map(({ block_key }) => block_key);
const byKind = (blocks: Covering[]) => ({ videos: keysOf(blocks, 'video'), authors: keysOf(blocks, 'author') });

// The first part is a constant, so that without an author no row is read.
const isByAuthor = (key: string) => `notEmpty({authors: Array(String)}) AND ${key} IN {authors: Array(String)}`;
const AUTHORS_VIDEOS = `SELECT asset_key FROM library_video FINAL WHERE ${isByAuthor('author_key')}`;

/** How many videos of the library these blocks would take out of it. */
export async function countInLibrary({ clickhouse }: ReadContext, blocks: Covering[]): Promise<number> {
  const rows = await clickhouse.query<{ count: number }>(
    `SELECT count() AS count FROM library_video FINAL
     WHERE asset_key IN (SELECT arrayJoin({videos: Array(String)}) UNION ALL ${AUTHORS_VIDEOS})
       AND asset_key NOT IN ${BLOCK_KEYS} AND author_key NOT IN ${BLOCK_KEYS}`,
    byKind(blocks),
  );
  return onlyRow(rows).count;
}

// A file outlasts the report that named it, so reports that no longer count are read too.
const ONCE_BY_AUTHORS = `SELECT asset_key FROM candidate_fact WHERE ${isByAuthor(authorKeySql('platform', 'author_id'))}`;
const COVERED = `
  SELECT arrayJoin({videos: Array(String)})
  UNION ALL ${AUTHORS_VIDEOS}
  UNION ALL ${ONCE_BY_AUTHORS}
    AND asset_key NOT IN (SELECT asset_key FROM library_video FINAL WHERE asset_key IN (${ONCE_BY_AUTHORS}))`;

/** Of the covered videos that ever passed the rules, and so may have a file: those after a key, and the first of them. */
export async function videosUnder(
  { clickhouse }: ReadContext,
  blocks: Covering[],
  { after, limit }: { after: string; limit: number },
): Promise<{ keys: string[]; video_count: number }> {
  const rows = await clickhouse.query<{ keys: string[]; video_count: number }>(
    `SELECT arraySlice(arraySort(groupUniqArray(asset_key)), 1, {limit: UInt32}) AS keys, uniqExact(asset_key) AS video_count
     FROM fetch_fact
     WHERE asset_key IN (${COVERED}) AND asset_key > {after: String} AND asset_key != '' AND stages_passed >= 2`,
    { ...byKind(blocks), after, limit },
  );
  return onlyRow(rows);
}

/** Every file and thumbnail that any report names, for each of these videos. */
export async function readStoredRefs({ clickhouse }: ReadContext, keys: string[]): Promise<Map<string, string[]>> {
  const rows = await clickhouse.query<{ asset_key: string; refs: string[] }>(
    `SELECT asset_key, arraySort(groupUniqArrayArray(arrayFilter(ref -> ref NOT IN ('', {sample: String}), [media_ref, ifNull(thumbnail_ref, '')]))) AS refs
     FROM candidate_fact
     WHERE (package_id, business_day, started_at, report_id) IN (
         SELECT package_id, toDate(started_at), started_at, report_id FROM fetch_fact WHERE asset_key IN {keys: Array(String)}
       )
       AND asset_key IN {keys: Array(String)}
     GROUP BY asset_key
     ORDER BY asset_key`,
    { keys, sample: SAMPLE_THUMBNAIL_REF },
  );
  return new Map(rows.map(({ asset_key, refs }) => [asset_key, refs]));
}

/** Those of these references or file names that a video of the library, which is not blocked, has as its file or thumbnail. */
export async function filesInLibrary({ clickhouse }: ReadContext, names: string[]): Promise<Set<string>> {
  if (names.length === 0) return new Set();
  const rows = await clickhouse.query<{ name: string }>(
    `SELECT DISTINCT name FROM asset
     ARRAY JOIN arrayFlatten(arrayMap(ref -> [ref, basename(ref), decodeURLComponent(basename(ref))],
       [ifNull(media_ref, ''), ifNull(thumbnail_ref, '')])) AS name
     WHERE name IN {names: Array(String)}`,
    { names },
  );
  return new Set(rows.map(({ name }) => name));
}

import { spanOf } from '../../core/calendar.ts';
import type { Block, BlockList, BlocksQuery } from '../../core/contracts/blocks.ts';
import { idText } from '../../core/contracts/common.ts';
import { readPageToken, toPage } from '../../core/contracts/page-token.ts';
import { AppError } from '../../core/errors.ts';
import { authorKeyOf } from '../../core/platforms/author-key.ts';
import { PLATFORMS, type Platform } from '../../core/vocabulary.ts';
import { anyCasePattern, onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import { blockKeyAt } from './targets.ts';

export const blocksByKey = (db: Queryable, keys: string[]): Promise<Block[]> =>
  db.query<Block>(sql`SELECT * FROM block WHERE block_key = ANY(${keys}::text[]) ORDER BY block_id`);

export async function requireBlocks(db: Queryable, ids: string[]): Promise<Block[]> {
  const blocks = await db.query<Block>(sql`SELECT * FROM block WHERE block_id = ANY(${ids}::text[])`);
  const missing = ids.find((id) => !blocks.some(({ block_id }) => block_id === id));
  if (missing)
    throw new AppError('not_found', 'BLOCK_NOT_FOUND', `There is no block ${missing}. It may have been lifted.`);
  return blocks;
}

export interface KnownVideo {
  asset_key: string | null;
  author_id?: string | null | undefined;
}

export interface BlockState {
  is_blocked: boolean;
  /** Only its author, who was not given, can tell whether it is blocked. */
  needs_author: boolean;
}

/** For each video in order: whether it is blocked, by itself or by the author that is given with it. */
export async function blockStatesOf(db: Queryable, videos: KnownVideo[]): Promise<BlockState[]> {
  const named = videos.map(({ asset_key, author_id }) => {
    if (!asset_key) return { keys: [] };
    const platform = asset_key.slice(0, asset_key.indexOf(':')) as Platform;
    return author_id ? { keys: [asset_key, authorKeyOf(platform, author_id)] } : { keys: [asset_key], platform };
  });
  const keys = [...new Set(named.flatMap((video) => video.keys))];
  if (keys.length === 0) return videos.map(() => ({ is_blocked: false, needs_author: false }));
  // A platform stands for its authors, whose keys lie together in the index: A follows @.
  const rows = await db.query<{ key: string }>(sql`
    SELECT block_key AS key FROM block WHERE block_key = ANY(${keys}::text[])
    UNION ALL
    SELECT name FROM unnest(${[...PLATFORMS]}::text[]) AS name
    WHERE EXISTS (SELECT FROM block WHERE block_key > name || ':@' AND block_key < name || ':A')`);
  const found = new Set(rows.map(({ key }) => key));
  return named.map(({ keys, platform }) => {
    const is_blocked = keys.some((key) => found.has(key));
    return { is_blocked, needs_author: !is_blocked && platform !== undefined && found.has(platform) };
  });
}

/** When each of these files was last deleted, in milliseconds. Those that never were are left out. */
export async function deletionTimesOf(db: Queryable, refs: string[]): Promise<Map<string, number>> {
  const rows = await db.query<{ ref: string; deleted_at: string }>(
    sql`SELECT ref, deleted_at FROM deleted_file WHERE ref = ANY(${refs}::text[])`,
  );
  return new Map(rows.map(({ ref, deleted_at }) => [ref, Date.parse(deleted_at)]));
}

/** Newest first. */
export async function listBlocks(db: Queryable, query: BlocksQuery): Promise<BlockList> {
  const { keyword, kind, platform, page_size, page_token } = query;
  const [start, end] = spanOf(query);
  const after = readPageToken(page_token, idText);
  const filter = allOf(
    kind && sql`kind = ${kind}`,
    platform && sql`platform = ${platform}`,
    start && sql`created_at >= ${start}`,
    end && sql`created_at < ${end}`,
    keyword &&
      sql`block_key = ${blockKeyAt(keyword) ?? ''}
        OR concat_ws(E'\\n', block_key, label, reason, created_by) ~ ${anyCasePattern(keyword)}`,
  );
  const rows = await db.query<Block>(sql`
    SELECT * FROM block WHERE ${allOf(filter, after && sql`block_id < ${after}`)}
    ORDER BY block_id DESC LIMIT ${page_size + 1}`);
  const total = await db.query<{ total_count: number }>(sql`SELECT count(*) AS total_count FROM block WHERE ${filter}`);
  return { ...toPage(rows, page_size, (block) => block.block_id), ...onlyRow(total) };
}

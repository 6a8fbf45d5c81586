import { spanOf } from '../../core/calendar.ts';
import type { Block, BlockList, BlocksQuery } from '../../core/contracts/blocks.ts';
import { idText } from '../../core/contracts/common.ts';
import { readPageToken, toPage } from '../../core/contracts/page-token.ts';
import { AppError } from '../../core/errors.ts';
import { authorKeyOf } from '../../core/platforms/author-key.ts';
import type { Platform } from '../../core/vocabulary.ts';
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

/** For each video in order: whether it is blocked, by itself or by the author that is given with it. */
export async function areBlocked(db: Queryable, videos: KnownVideo[]): Promise<boolean[]> {
  const keysOfEach = videos.map(({ asset_key, author_id }) => {
    if (!asset_key) return [];
    const platform = asset_key.slice(0, asset_key.indexOf(':')) as Platform;
    return author_id ? [asset_key, authorKeyOf(platform, author_id)] : [asset_key];
  });
  const keys = [...new Set(keysOfEach.flat())];
  const blocked = new Set((keys.length > 0 ? await blocksByKey(db, keys) : []).map((block) => block.block_key));
  return keysOfEach.map((own) => own.some((key) => blocked.has(key)));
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

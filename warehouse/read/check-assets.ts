// What a crawler needs to know of a listed video: whether it is stored already, and whether it is blocked.
import { blockStatesOf, deletionTimesOf, type BlockState, type KnownVideo } from '../../catalog/blocks/read-blocks.ts';
import type { AssetCheck, AssetCheckRequest } from '../../core/contracts/videos.ts';
import { AppError } from '../../core/errors.ts';
import { assetKeyOf } from '../../core/platforms/index.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { readLastingRejections } from './lasting-rejections.ts';
import type { ReadContext } from './query.ts';
import { IS_WRITTEN } from './videos.ts';

const COUNTED_WRITES = `
  SELECT * FROM write_fact
  WHERE asset_key IN {keys: Array(String)}
    AND report_id IN (
      SELECT report_id FROM run_current FINAL
      WHERE run_id IN (SELECT run_id FROM write_fact WHERE asset_key IN {keys: Array(String)})
    )`;

// When a counted report last wrote each video, and when an earlier task of the source did.
const KNOWN_ASSETS = `
  SELECT
    asset_key,
    max(toUnixTimestamp64Milli(written_at)) AS written_ms,
    maxOrNullIf(
      toUnixTimestamp64Milli(written_at),
      source_id = {source_id: String}
      AND NOT has({own_run_ids: Array(String)}, run_id)
      AND toUnixTimestamp64Milli(started_at) <= {until_ms: Int64}
    ) AS source_written_ms
  FROM (${COUNTED_WRITES})
  GROUP BY asset_key`;

// Where each video is, by the latest counted report that said so. The writes give the sort key of the facts to read.
const MEDIA_REFS = `
  SELECT asset_key, argMax(media_ref, (written_at, report_id)) AS ref, max(toUnixTimestamp64Milli(written_at)) AS written_ms
  FROM candidate_fact
  WHERE (package_id, business_day, started_at, report_id) IN (
      SELECT package_id, toDate(started_at), started_at, report_id FROM (${COUNTED_WRITES})
    )
    AND asset_key IN {keys: Array(String)} AND ${IS_WRITTEN} AND media_ref != ''
  GROUP BY asset_key`;

interface Written {
  asset_key: string;
  written_ms: number;
  source_written_ms: number | null;
}

/** In the order of the URLs. What another attempt at the same task wrote is still new to the source. */
export async function checkAssets(
  context: ReadContext,
  { run_id, urls, author_ids }: AssetCheckRequest,
): Promise<AssetCheck[]> {
  const { db, clickhouse } = context;
  const [task] = await db.query<{ source_id: string; closed_at: string | null; own_run_ids: string[] }>(
    sql`SELECT source_id, closed_at, to_jsonb(ARRAY(SELECT run_id FROM run_lease WHERE task_id = task.task_id)) AS own_run_ids
    FROM task WHERE task_id = (SELECT task_id FROM run_lease WHERE run_id = ${run_id})`,
  );
  if (!task) throw new AppError('not_found', 'RUN_NOT_FOUND', `Run ${run_id} was never leased.`);

  const videos = urls.map((url, index) => ({ url, asset_key: assetKeyOf(url), author_id: author_ids?.[index] }));
  const keys = [...new Set(videos.flatMap(({ asset_key }) => asset_key ?? []))];
  const known = await clickhouse.query<Written>(KNOWN_ASSETS, {
    keys,
    source_id: task.source_id,
    own_run_ids: task.own_run_ids,
    until_ms: task.closed_at ? Date.parse(task.closed_at) : Number.MAX_SAFE_INTEGER,
  });
  const writes = new Map<string | null, Written>(known.map((row) => [row.asset_key, row]));
  const copies = await readCopies(
    context,
    known.map(({ asset_key }) => asset_key),
  );
  const blocks = await readBlockStates(context, videos, (key) => writes.has(key));
  const rejections = await readLastingRejections(context, { run_id, source_id: task.source_id }, keys);

  return videos.map(({ url, asset_key }, index) => {
    const { is_blocked = false, needs_author = false } = blocks[index] ?? {};
    const { ref = null, deletedMs = -Infinity } = copies.get(asset_key) ?? {};
    // Once its block is lifted, a video whose file was deleted is new again. Until then it is not, so that a crawler
    // that knows nothing of blocks leaves it alone.
    const counts = (ms: number | null | undefined) => typeof ms === 'number' && (is_blocked || ms > deletedMs);
    const written = writes.get(asset_key);
    return {
      url,
      asset_key,
      written_by_source: counts(written?.source_written_ms),
      in_library: counts(written?.written_ms),
      media_ref: ref,
      is_blocked,
      needs_author,
      ...(rejections.has(asset_key) && { rejection: rejections.get(asset_key) }),
    };
  });
}

/** Where each video's file is, or when a takedown deleted it. */
async function readCopies({ db, clickhouse }: ReadContext, keys: string[]) {
  const copies = new Map<string | null, { ref?: string; deletedMs?: number }>();
  // Most checks find nothing known, and are spared these reads.
  if (keys.length === 0) return copies;
  const rows = await clickhouse.query<{ asset_key: string; ref: string; written_ms: number }>(MEDIA_REFS, { keys });
  const deletions = await deletionTimesOf(
    db,
    rows.map(({ ref }) => ref),
  );
  for (const { asset_key, ref, written_ms } of rows) {
    const deletedMs = deletions.get(ref) ?? -Infinity;
    copies.set(asset_key, deletedMs >= written_ms ? { deletedMs } : { ref });
  }
  return copies;
}

/** Where the crawler gave no author and it matters, the library may know one. */
async function readBlockStates(
  { db, clickhouse }: ReadContext,
  videos: KnownVideo[],
  wasWritten: (assetKey: string) => boolean,
): Promise<BlockState[]> {
  const states = await blockStatesOf(db, videos);
  const keys = videos.flatMap(({ asset_key }, index) =>
    asset_key && states[index]?.needs_author && wasWritten(asset_key) ? asset_key : [],
  );
  if (keys.length === 0) return states;
  const rows = await clickhouse.query<KnownVideo>(
    'SELECT asset_key, author_id FROM library_video FINAL WHERE asset_key IN {keys: Array(String)}',
    { keys },
  );
  const authors = new Map(rows.map(({ asset_key, author_id }) => [asset_key, author_id]));
  return blockStatesOf(
    db,
    videos.map(({ asset_key, author_id }) => ({ asset_key, author_id: author_id || authors.get(asset_key) })),
  );
}

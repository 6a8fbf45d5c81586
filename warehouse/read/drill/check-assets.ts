import type { AssetCheck, AssetCheckRequest } from '../../../core/contracts/trace.ts';
import { AppError } from '../../../core/errors.ts';
import { assetKeyOf } from '../../../core/platforms/video-key.ts';
import { statement } from '../../../infra/sql-files.ts';
import type { ReadContext } from '../subject.ts';

const KNOWN_ASSETS = statement('clickhouse', 'drill/known-assets');
const MEDIA_REFS = statement('clickhouse', 'drill/media-refs');

/** In the order of the URLs. What another attempt at the same task wrote is still new to the source. */
export async function checkAssets(
  { db, clickhouse }: ReadContext,
  { run_id, urls }: AssetCheckRequest,
): Promise<AssetCheck[]> {
  const [task] = await db.query<{ source_id: string; closed_at: string | null; own_run_ids: string[] }>(
    `SELECT source_id, closed_at, to_jsonb(ARRAY(SELECT run_id FROM run_lease WHERE task_id = task.task_id)) AS own_run_ids
    FROM task WHERE task_id = (SELECT task_id FROM run_lease WHERE run_id = $1)`,
    [run_id],
  );
  if (!task) throw new AppError('not_found', 'RUN_NOT_FOUND', `Run ${run_id} was never leased.`);

  const checked = urls.map((url) => ({ url, asset_key: assetKeyOf(url) }));
  const known = await clickhouse.query<{ asset_key: string; written_by_source: boolean }>(KNOWN_ASSETS, {
    keys: [...new Set(checked.flatMap(({ asset_key }) => asset_key ?? []))],
    source_id: task.source_id,
    own_run_ids: task.own_run_ids,
    until_ms: task.closed_at ? Date.parse(task.closed_at) : Number.MAX_SAFE_INTEGER,
  });
  const library = new Map<string | null, boolean>(known.map((row) => [row.asset_key, row.written_by_source]));
  // Most checks find nothing known, and are spared the second read.
  const copies =
    known.length === 0
      ? []
      : await clickhouse.query<{ asset_key: string; latest_media_ref: string }>(MEDIA_REFS, {
          keys: known.map(({ asset_key }) => asset_key),
        });
  const mediaRefs = new Map<string | null, string>(copies.map((row) => [row.asset_key, row.latest_media_ref]));
  return checked.map((item) => ({
    ...item,
    written_by_source: library.get(item.asset_key) ?? false,
    in_library: library.has(item.asset_key),
    media_ref: mediaRefs.get(item.asset_key) ?? null,
  }));
}

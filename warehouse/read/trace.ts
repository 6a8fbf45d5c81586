// One video's history: the steps of a candidate, every run that fetched it, and whether the library has it.
import { toBusinessTime } from '../../core/calendar.ts';
import type { AssetCheck, AssetCheckRequest, Trace, TraceQuery, VideoSteps } from '../../core/contracts/videos.ts';
import { AppError } from '../../core/errors.ts';
import { assetKeyOf, parsePlatformUrl } from '../../core/platforms/index.ts';
import { STAGE_ORDER, stageAtOrder } from '../../core/report/stages.ts';
import { PLATFORMS } from '../../core/vocabulary.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { firstDayWithSteps } from '../maintenance/step-retention.ts';
import { allClauses, clause, type ReadContext } from './query.ts';
import {
  inRunList,
  inRunSet,
  isAfterRun,
  MOST_LISTED_RUNS,
  openRange,
  readRuns,
  runSetOf,
  type RunCursor,
  type RunRow,
} from './run-sets.ts';
import { describeVideos, findVideos, IS_WRITTEN, readVideoCursor, toVideoPage, type VideoRow } from './videos.ts';

const ASSET_KEY = new RegExp(`^(${PLATFORMS.join('|')}):[\\w-]{1,64}$`);

type FetchingRun = { started_ms: number; run_id: string; reports: [package_id: string, report_key: string][] };
type StepRow = Record<'rule_id' | 'rule_version' | 'reason_code', string> &
  Record<'step_number' | 'stage_order' | 'retry_count' | 'processed_ms', number> & { is_pass: boolean };

export async function traceCandidate(context: ReadContext, run_id: string, candidate_id: string): Promise<VideoSteps> {
  const runs = inRunSet(await runSetOf(context, { run_id }, {}));
  const rows = await findVideos(context, runs, { status: 'all', candidate_id, limit: 1 });
  const [row] = rows;
  const [video] = await describeVideos(context, rows, await readRuns(context, rows));
  if (!row || !video) {
    throw new AppError('not_found', 'CANDIDATE_NOT_FOUND', `Run ${run_id} lists no candidate ${candidate_id}.`);
  }
  const isOfRun = inRunList(rows);
  const reported = await context.clickhouse.query<StepRow>(
    `SELECT step_number, stage_order, is_pass, rule_id, rule_version, reason_code, retry_count,
      toUnixTimestamp64Milli(processed_at) AS processed_ms
    FROM step_fact FINAL WHERE ${isOfRun.text} AND position = {position: UInt16}
    ORDER BY step_number`,
    { ...isOfRun.parameters, position: row.position },
  );
  // Read after the steps, so that none can have been deleted unnoticed.
  const steps_expired = video.business_day < ((await firstDayWithSteps(context.clickhouse)) ?? '');
  const saved: StepRow = {
    step_number: 0,
    stage_order: STAGE_ORDER.candidate_saved,
    is_pass: true,
    rule_id: '',
    rule_version: '',
    reason_code: '',
    retry_count: 0,
    processed_ms: row.fetched_ms ?? row.started_ms,
  };
  return {
    ...video,
    steps_expired,
    steps: [saved, ...(steps_expired ? [] : reported)].map((step) => ({
      processing_result_id: `${run_id}/${row.position}/${step.step_number}`,
      stage: stageAtOrder(step.stage_order),
      result: step.is_pass ? 'pass' : 'reject',
      rule_id: step.rule_id || null,
      rule_version: step.rule_version || null,
      reason_code: step.reason_code || null,
      retry_count: step.retry_count,
      processed_at: toBusinessTime(step.processed_ms),
    })),
  };
}

function requireAssetKey(text: string): string {
  const key = ASSET_KEY.test(text) ? text : assetKeyOf(text);
  if (key) return key;
  const platform = parsePlatformUrl(text)?.platform;
  const message = platform
    ? `This ${platform} address names no single video. For a short link, open it and paste the address it leads to.`
    : `This is neither an address on ${PLATFORMS.join(', ')} nor an asset key such as youtube:aaaaaaaaaaa.`;
  throw new AppError('invalid', 'NOT_A_VIDEO_URL', message, { reason: platform ? 'no_video' : 'unknown_site' });
}

/** Newest first, with each report of the run that fetched the video, whether it counts or not. */
function readFetchingRuns(
  { clickhouse }: ReadContext,
  query: TraceQuery & { asset_key: string },
  cursor: RunCursor | null,
  limit: number,
): Promise<FetchingRun[]> {
  const { asset_key, package_id } = query;
  const where = allClauses(
    clause('asset_key = {asset_key: String}', { asset_key }),
    clause('toDate(started_at) BETWEEN {from: Date} AND {to: Date}', { ...openRange(query) }),
    package_id && clause('package_id = {package_id: String}', { package_id }),
    cursor && isAfterRun(cursor),
  );
  return clickhouse.query(
    `SELECT toUnixTimestamp64Milli(started_at) AS started_ms, run_id,
      groupUniqArray((package_id, toString(report_id))) AS reports
    FROM fetch_fact WHERE ${where.text}
    GROUP BY started_ms, run_id ORDER BY started_ms DESC, run_id DESC LIMIT {limit: UInt32}`,
    { ...where.parameters, limit },
  );
}

/** Every counting fetch of a video, in any package, newest first. */
export async function traceVideo(context: ReadContext, query: TraceQuery): Promise<Trace> {
  const { page_size, status } = query;
  const asset_key = requireAssetKey(query.url);
  const after = readVideoCursor(query.page_token);
  const batchSize = Math.min(page_size + 2, MOST_LISTED_RUNS);
  const rows: VideoRow[] = [];
  const runs: RunRow[] = [];
  // The first batch begins with the cursor's own run, which may hold the video more than once.
  let cursor: RunCursor | null = after && { started_ms: after[0], run_id: after[1], isIncluded: true };
  while (rows.length <= page_size) {
    const batch = await readFetchingRuns(context, { ...query, asset_key }, cursor, batchSize);
    const last = batch.at(-1);
    if (!last) break;
    const keys = batch.flatMap(({ started_ms, reports }) =>
      reports.map(([package_id, report_key]) => ({ package_id, started_ms, report_key })),
    );
    const counting = await readRuns(context, keys);
    const limit = page_size + 1 - rows.length;
    if (counting.length > 0)
      rows.push(...(await findVideos(context, inRunList(counting), { status, asset_key, after, limit })));
    runs.push(...counting);
    if (batch.length < batchSize) break;
    cursor = last;
  }
  return { asset_key, ...(await toVideoPage(context, rows, runs, page_size)) };
}

const COUNTED_WRITES = `
  SELECT * FROM write_fact
  WHERE asset_key IN {keys: Array(String)}
    AND report_id IN (
      SELECT report_id FROM run_current FINAL
      WHERE run_id IN (SELECT run_id FROM write_fact WHERE asset_key IN {keys: Array(String)})
    )`;

// The videos that a counted report wrote, and whether an earlier task of the source did.
const KNOWN_ASSETS = `
  SELECT
    asset_key,
    toBool(max(
      source_id = {source_id: String}
      AND NOT has({own_run_ids: Array(String)}, run_id)
      AND toUnixTimestamp64Milli(started_at) <= {until_ms: Int64}
    )) AS written_by_source
  FROM (${COUNTED_WRITES})
  GROUP BY asset_key`;

// Where each video is, by the latest counted report that said so. The writes give the sort key of the facts to read.
const MEDIA_REFS = `
  SELECT asset_key, argMax(media_ref, (written_at, report_id)) AS latest_media_ref
  FROM candidate_fact
  WHERE (package_id, business_day, started_at, report_id) IN (
      SELECT package_id, toDate(started_at), started_at, report_id FROM (${COUNTED_WRITES})
    )
    AND asset_key IN {keys: Array(String)} AND ${IS_WRITTEN} AND media_ref != ''
  GROUP BY asset_key`;

/** In the order of the URLs. What another attempt at the same task wrote is still new to the source. */
export async function checkAssets(
  { db, clickhouse }: ReadContext,
  { run_id, urls }: AssetCheckRequest,
): Promise<AssetCheck[]> {
  const [task] = await db.query<{ source_id: string; closed_at: string | null; own_run_ids: string[] }>(
    sql`SELECT source_id, closed_at, to_jsonb(ARRAY(SELECT run_id FROM run_lease WHERE task_id = task.task_id)) AS own_run_ids
    FROM task WHERE task_id = (SELECT task_id FROM run_lease WHERE run_id = ${run_id})`,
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

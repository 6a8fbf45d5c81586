// One video's history: the steps of a candidate, and every run that fetched it.
import { toBusinessTime } from '../../core/calendar.ts';
import type { Trace, TraceQuery, VideoSteps } from '../../core/contracts/videos.ts';
import { AppError } from '../../core/errors.ts';
import { assetKeyOf, parsePlatformUrl } from '../../core/platforms/index.ts';
import { STAGE_ORDER, stageAtOrder } from '../../core/report/stages.ts';
import { PLATFORMS } from '../../core/vocabulary.ts';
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
import { describeVideos, findVideos, readVideoCursor, toVideoPage, type VideoRow } from './videos.ts';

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

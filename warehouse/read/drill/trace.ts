import { toBusinessTime } from '../../../core/business-day.ts';
import type { Trace, TraceQuery, VideoSteps } from '../../../core/contracts/trace.ts';
import { ALL_STAGES } from '../../../core/contracts/videos.ts';
import { AppError } from '../../../core/errors.ts';
import { parsePlatformUrl } from '../../../core/platforms/platform-url.ts';
import { assetKeyOf } from '../../../core/platforms/video-key.ts';
import { PLATFORMS } from '../../../core/vocabulary.ts';
import { statement } from '../../../infra/sql-files.ts';
import { firstDayWithSteps } from '../../maintenance/step-retention.ts';
import { readRuns, type RunRow } from './run-rows.ts';
import type { ReadContext } from '../subject.ts';
import { keysOfList, keysOfSet, MOST_LISTED_RUNS, openRange, selectRuns } from './scope.ts';
import { describeVideos, findVideos, readVideoCursor, toVideoPage, type VideoRow } from './video-rows.ts';

const STEPS = statement('clickhouse', 'drill/steps');
const RUNS_THAT_FETCHED = statement('clickhouse', 'drill/runs-that-fetched');
const ASSET_KEY = new RegExp(`^(${PLATFORMS.join('|')}):[\\w-]{1,64}$`);

type FetchingRun = { started_ms: number; run_id: string; reports: [package_id: string, report_key: string][] };
type StepRow = Record<'rule_id' | 'rule_version' | 'reason_code', string> &
  Record<'step_number' | 'stage_order' | 'retry_count' | 'processed_ms', number> & { is_pass: boolean };

export async function traceCandidate(context: ReadContext, run_id: string, candidate_id: string): Promise<VideoSteps> {
  const runs = keysOfSet(await selectRuns(context, { run_id }, {}));
  const rows = await findVideos(context, runs, { status: 'all', candidate_id, limit: 1 });
  const [row] = rows;
  const [video] = await describeVideos(context, rows, await readRuns(context, rows));
  if (!row || !video) {
    throw new AppError('not_found', 'CANDIDATE_NOT_FOUND', `Run ${run_id} lists no candidate ${candidate_id}.`);
  }
  const { sql, parameters } = keysOfList(rows);
  const reported = await context.clickhouse.query<StepRow>(`${sql}\n${STEPS}`, {
    ...parameters,
    position: row.position,
  });
  // Read after the steps, so that none can have been deleted unnoticed.
  const steps_expired = video.business_day < ((await firstDayWithSteps(context.clickhouse)) ?? '');
  const saved: StepRow = {
    step_number: 0,
    stage_order: 1,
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
      stage: ALL_STAGES[step.stage_order - 1] ?? 'candidate_saved',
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

/** Every counting fetch of a video, in any package, newest first. */
export async function traceVideo(context: ReadContext, query: TraceQuery): Promise<Trace> {
  const { page_size, status, package_id = '' } = query;
  const asset_key = requireAssetKey(query.url);
  const after = readVideoCursor(query.page_token);
  const batchSize = Math.min(page_size + 2, MOST_LISTED_RUNS);
  const rows: VideoRow[] = [];
  const runs: RunRow[] = [];
  let [after_ms, after_run_id] = after ?? [0, ''];
  // The first batch begins with the cursor's own run, which may hold the video more than once.
  for (let is_included = true; rows.length <= page_size; is_included = false) {
    const batch = await context.clickhouse.query<FetchingRun>(RUNS_THAT_FETCHED, {
      ...openRange(query),
      ...{ asset_key, package_id, after_ms, after_run_id, is_included, limit: batchSize },
    });
    const last = batch.at(-1);
    if (!last) break;
    const keys = batch.flatMap(({ started_ms, reports }) =>
      reports.map(([package_id, report_key]) => ({ package_id, started_ms, report_key })),
    );
    const counting = await readRuns(context, keys);
    const limit = page_size + 1 - rows.length;
    if (counting.length > 0)
      rows.push(...(await findVideos(context, keysOfList(counting), { status, asset_key, after, limit })));
    runs.push(...counting);
    if (batch.length < batchSize) break;
    [after_ms, after_run_id] = [last.started_ms, last.run_id];
  }
  return { asset_key, ...(await toVideoPage(context, rows, runs, page_size)) };
}

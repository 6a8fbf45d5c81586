import { businessDayOf } from '../../core/business-day.ts';
import type { Video, VideoSampleQuery, VideosQuery, VideoStatusFilter } from '../../core/contracts/videos.ts';
import type { Page } from '../../core/page-token.ts';
import { readRuns, walkRuns, type RunRow } from './run-rows.ts';
import { keysOfList, keysOfSet, MOST_LISTED_RUNS, narrow, selectRuns, type DrillContext, type Scope } from './scope.ts';
import { describeVideos, findVideos, readVideoCursor, toVideoPage, type VideoRow } from './video-rows.ts';

/** Tells from a run's totals whether it has such videos, so that the facts of the others are never read. */
const HAS_VIDEOS: Record<VideoStatusFilter, string> = {
  ingested: 'ingested_count > 0',
  duplicate: 'asset_write_count > ingested_count',
  written: 'asset_write_count > 0',
  pending: 'download_pending_count > 0',
  dropped: 'candidate_count > asset_write_count + download_pending_count',
  all: 'candidate_count > 0',
};
const hasVideos = (status: VideoStatusFilter) => `NOT is_counts_only AND ${HAS_VIDEOS[status]}`;

export async function listVideos(context: DrillContext, scope: Scope, query: VideosQuery): Promise<Page<Video>> {
  const { page_size, status, keyword } = query;
  const after = readVideoCursor(query.page_token);
  const runs = narrow(await selectRuns(context, scope, query), hasVideos(status));
  // Each run gives at least one video, except the cursor's own and those that a keyword empties.
  const batchSize = keyword ? MOST_LISTED_RUNS : Math.min(page_size + 2, MOST_LISTED_RUNS);
  const cursor = after && { started_ms: after[0], run_id: after[1], isIncluded: true };

  const rows: VideoRow[] = [];
  const runsOfRows: RunRow[] = [];
  for await (const batch of walkRuns(context, runs, cursor, batchSize)) {
    const limit = page_size + 1 - rows.length;
    const found = await findVideos(context, keysOfList(batch), { status, keyword, after, limit });
    const reports = new Set(found.map((row) => row.report_key));
    runsOfRows.push(...batch.filter((run) => reports.has(run.report_key)));
    if (rows.push(...found) > page_size) break;
  }
  return toVideoPage(context, rows, runsOfRows, page_size);
}

/** Videos are ranked by a hash, so a sample changes only where a newly ingested one outranks a member. */
export async function sampleVideos(context: DrillContext, scope: Scope, query: VideoSampleQuery): Promise<Page<Video>> {
  const { day = businessDayOf(context.clock.now()), size, seed } = query;
  const runs = narrow(await selectRuns(context, scope, { ...query, from: day, to: day }), hasVideos('ingested'));
  const rows = await findVideos(context, keysOfSet(runs), { status: 'ingested', limit: size, seed });
  return { items: await describeVideos(context, rows, await readRuns(context, rows)), next_page_token: null };
}

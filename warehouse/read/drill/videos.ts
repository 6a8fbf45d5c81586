import { businessDayOf } from '../../../core/business-day.ts';
import type { Video, VideoSampleQuery, VideosQuery, VideoStatusFilter } from '../../../core/contracts/videos.ts';
import type { Page } from '../../../core/contracts/page-token.ts';
import type { Measures } from '../../model.ts';
import { readRuns, walkRuns, type RunRow } from './run-rows.ts';
import type { ReadContext } from '../subject.ts';
import { keysOfList, keysOfSet, MOST_LISTED_RUNS, narrow, selectRuns, type Scope } from './scope.ts';
import { describeVideos, findVideos, readVideoCursor, toVideoPage, type VideoRow } from './video-rows.ts';

/** A run's videos of each status, from its totals: the first measure, less the others. */
const COUNTS: Record<VideoStatusFilter, [keyof Measures, ...(keyof Measures)[]]> = {
  ingested: ['ingested_count'],
  duplicate: ['asset_write_count', 'ingested_count'],
  written: ['asset_write_count'],
  pending: ['download_pending_count'],
  dropped: ['candidate_count', 'asset_write_count', 'download_pending_count'],
  all: ['candidate_count'],
};
const hasVideos = (status: VideoStatusFilter) => `NOT is_counts_only AND ${COUNTS[status].join(' - ')} > 0`;

/** How many of these runs it takes to give `wanted` videos, so that the facts of the others are never read. */
function runsNeeded(runs: RunRow[], status: VideoStatusFilter, wanted: number): number {
  const [whole, ...others] = COUNTS[status];
  let videos = 0;
  const last = runs.findIndex(
    (run) => (videos += others.reduce((rest, name) => rest - run[name], run[whole])) >= wanted,
  );
  return last === -1 ? runs.length : last + 1;
}

export async function listVideos(context: ReadContext, scope: Scope, query: VideosQuery): Promise<Page<Video>> {
  const { page_size, status, keyword } = query;
  const after = readVideoCursor(query.page_token);
  const runs = narrow(await selectRuns(context, scope, query), hasVideos(status));
  // Each run gives at least one video, except the cursor's own and those that a keyword empties.
  const batchSize = keyword ? MOST_LISTED_RUNS : Math.min(page_size + 2, MOST_LISTED_RUNS);
  const cursor = after && { started_ms: after[0], run_id: after[1], isIncluded: true };

  const rows: VideoRow[] = [];
  const runsOfRows: RunRow[] = [];
  for await (const batch of walkRuns(context, runs, cursor, batchSize)) {
    while (batch.length > 0 && rows.length <= page_size) {
      const limit = page_size + 1 - rows.length;
      // The page before may have shown all of the cursor's run.
      const spent = batch[0]?.run_id === cursor?.run_id ? 1 : 0;
      const some = batch.splice(0, keyword ? batch.length : spent + runsNeeded(batch.slice(spent), status, limit));
      const found = await findVideos(context, keysOfList(some), { status, keyword, after, limit });
      const reports = new Set(found.map((row) => row.report_key));
      runsOfRows.push(...some.filter((run) => reports.has(run.report_key)));
      rows.push(...found);
    }
    if (rows.length > page_size) break;
  }
  return toVideoPage(context, rows, runsOfRows, page_size);
}

/** Videos are ranked by a hash, so a sample changes only where a newly ingested one outranks a member. */
export async function sampleVideos(context: ReadContext, scope: Scope, query: VideoSampleQuery): Promise<Page<Video>> {
  const { day = businessDayOf(context.clock.now()), size, seed } = query;
  const runs = narrow(await selectRuns(context, scope, { ...query, from: day, to: day }), hasVideos('ingested'));
  const rows = await findVideos(context, keysOfSet(runs), { status: 'ingested', limit: size, seed });
  return { items: await describeVideos(context, rows, await readRuns(context, rows)), next_page_token: null };
}

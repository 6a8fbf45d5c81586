import { z } from 'zod';
import type { Video, VideoQuery, VideoStatus } from '../../core/contracts/videos.ts';
import { readPageToken, toPage, type Page } from '../../core/page-token.ts';
import { MAX_CANDIDATES } from '../../core/run-report.ts';
import type { ClickHouse } from '../../storage/clickhouse.ts';
import { resolveScope, type DrillContext, type Scope, type Subject } from './scope.ts';
import { keysOf, toVideos, VIDEOS_OF_RUNS, withRuns, type VideoOfRun, type VideoRow } from './video-facts.ts';
import { runSortKey, sortKeyOf, walkRuns, type RunRow } from './walk-runs.ts';

/** `expected` is how many such videos a run has, in terms of its totals. */
const STATUSES: Record<VideoStatus, { outcomes: Video['outcome'][]; expected: string }> = {
  ingested: { outcomes: ['ingested'], expected: 'ingested_count' },
  written: { outcomes: ['ingested', 'already_in_package'], expected: 'asset_write_count' },
  dropped: { outcomes: ['dropped'], expected: 'candidate_count - asset_write_count - download_pending_count' },
  pending: { outcomes: ['pending'], expected: 'download_pending_count' },
  all: { outcomes: ['ingested', 'already_in_package', 'dropped', 'pending'], expected: 'candidate_count' },
};

const videoSortKey = z.tuple([runSortKey, z.int().min(1).max(MAX_CANDIDATES)]);
type VideoSortKey = z.infer<typeof videoSortKey>;

// The keys of this many runs fit in a bound parameter.
const RUNS_IN_A_BATCH = 1000;
const CANDIDATES_IN_A_READ = 20_000;

const HAS_KEYWORD = `arrayExists(
  text -> positionCaseInsensitiveUTF8(text, {keyword: String}) > 0, [title, author, url, candidate_id, asset_key]
)`;

/** The newest run first, and a run's videos in the order of its report. */
export async function listVideos(context: DrillContext, subject: Subject, query: VideoQuery): Promise<Page<Video>> {
  const scope = await resolveScope(context, subject);
  const rows = await findVideos(context.clickhouse, scope, query, readPageToken(query.page_token, videoSortKey));
  const page = toPage(rows, query.page_size, (row): VideoSortKey => [sortKeyOf(row.run), row.position]);
  return { ...page, items: await toVideos(context.db, page.items) };
}

/** Up to one more than a page. */
async function findVideos(
  clickhouse: ClickHouse,
  scope: Scope,
  query: VideoQuery,
  after: VideoSortKey | null,
): Promise<VideoOfRun[]> {
  const { keyword, page_size } = query;
  const { outcomes, expected } = STATUSES[query.status];
  const conditions = [
    'outcome IN {outcomes: Array(String)}',
    ...(keyword ? [HAS_KEYWORD] : []),
    ...(after ? ['(run_id != {after_run: String} OR position > {after_position: UInt16})'] : []),
  ];
  const found: VideoOfRun[] = [];
  for await (const batch of walkRuns(clickhouse, scope, {
    filters: query,
    conditions: ['NOT is_counts_only', `${expected} > 0`],
    start: after && { key: after[0], isIncluded: true },
    // Without a keyword each run gives a video, save the one where the last page ended.
    batchSize: keyword ? RUNS_IN_A_BATCH : Math.min(page_size + 2, RUNS_IN_A_BATCH),
  })) {
    for (const runs of inReads(batch)) {
      const rows = await clickhouse.query<VideoRow>(
        `SELECT * FROM (${VIDEOS_OF_RUNS}) WHERE ${conditions.join(' AND ')}
         ORDER BY started_at DESC, run_id DESC, position LIMIT {limit: UInt32}`,
        {
          ...keysOf(scope.package_id, runs),
          outcomes,
          keyword,
          after_run: after?.[0][1],
          after_position: after?.[1],
          limit: page_size + 1 - found.length,
        },
      );
      found.push(...withRuns(rows, runs));
      if (found.length > page_size) return found;
    }
  }
  return found;
}

/** Splits runs so that no read of their facts is large. */
function* inReads(runs: RunRow[]): Generator<RunRow[]> {
  let read: RunRow[] = [];
  let candidates = 0;
  for (const run of runs) {
    read.push(run);
    candidates += run.candidate_count;
    if (candidates < CANDIDATES_IN_A_READ) continue;
    yield read;
    [read, candidates] = [[], 0];
  }
  if (read.length > 0) yield read;
}

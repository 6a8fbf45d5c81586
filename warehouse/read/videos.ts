// The videos that runs fetched: the list of a package, source or run, and the sample of a day.
import { z } from 'zod';
import { businessDayOf } from '../../core/calendar.ts';
import { idText } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import type { RunChain } from '../../core/contracts/runs.ts';
import {
  OUTCOMES,
  type Outcome,
  type Video,
  type VideoCounts,
  type VideoList,
  type VideoSampleQuery,
  type VideosQuery,
  type VideoStatusFilter,
} from '../../core/contracts/videos.ts';
import { fieldsOf } from '../../core/figures.ts';
import { lastStagePassed, STAGES_PASSED, type StageName } from '../../core/report/stages.ts';
import { VIDEO_FIELD_COLUMNS, videoFieldsOf, type VideoFieldColumns } from '../../core/video-fields.ts';
import { STAGES } from '../../core/vocabulary.ts';
import { sumColumn, type Measures } from '../model.ts';
import { allClauses, clause, type Clause, type ReadContext } from './query.ts';
import {
  chainsOf,
  inRunList,
  inRunSet,
  MOST_LISTED_RUNS,
  narrow,
  readRuns,
  runSetOf,
  runSortKey,
  selectRuns,
  timeOrNull,
  walkRuns,
  type RunKey,
  type RunRow,
  type RunSet,
  type Scope,
} from './run-sets.ts';

type Texts = 'run_id' | 'candidate_id' | 'url' | 'asset_key' | 'title' | 'author' | 'media_ref';
export type VideoRow = RunKey &
  VideoFieldColumns &
  Record<Texts | `rejected_${'rule_id' | 'rule_version' | 'reason_code'}`, string> &
  Record<`${'published' | 'fetched' | 'written'}_ms`, number | null> & {
    position: number;
    stages_passed: (typeof STAGES_PASSED)[StageName];
    has_download: boolean;
    outcome: Outcome;
  };

// Pages are keyed by candidate id, because a revision changes the report id and the positions while someone is paging.
const sortKey = z.tuple([...runSortKey, idText]);
type VideoCursor = z.infer<typeof sortKey>;

export const readVideoCursor = (token: string | undefined): VideoCursor | null => readPageToken(token, sortKey);

interface VideoSearch {
  status: VideoStatusFilter;
  limit: number;
  after?: VideoCursor | null;
  keyword?: string | undefined;
  stage?: VideosQuery['stage'];
  rule_id?: string | undefined;
  asset_key?: string;
  candidate_id?: string;
  /** Shuffles the order. */
  seed?: string;
}

function outcomesOf(status: VideoStatusFilter): readonly Outcome[] {
  if (status === 'all') return OUTCOMES;
  return status === 'written' ? ['ingested', 'duplicate'] : [status];
}

export const IS_WRITTEN = `stages_passed = ${STAGES_PASSED.asset_written}`;
const AWAITS_DOWNLOAD = `stages_passed = ${STAGES_PASSED.business_passed} AND run_status = 'filtered'`;
const HAS_KEYWORD = `arrayExists(
  text -> positionCaseInsensitiveUTF8(text, {keyword: String}) > 0, [title, author, url, asset_key, candidate_id])`;
const IS_AFTER_CURSOR = `
  (started_ms, run_id) < ({after_ms: Int64}, {after_run_id: String})
  OR ((started_ms, run_id) = ({after_ms: Int64}, {after_run_id: String}) AND candidate_id > {after_candidate_id: String})`;

/** Newest first, of the runs that `inRunSet` or `inRunList` gives. */
export function findVideos({ clickhouse }: ReadContext, isOfRuns: Clause, search: VideoSearch): Promise<VideoRow[]> {
  const { status, limit, after, keyword, stage, rule_id, asset_key, candidate_id, seed } = search;
  const isOfVideo = asset_key && clause('asset_key = {asset_key: String}', { asset_key });
  const facts = allClauses(
    isOfRuns,
    isOfVideo,
    candidate_id && clause('candidate_id = {candidate_id: String}', { candidate_id }),
    rule_id && clause('rejected_rule_id = {rule_id: String}', { rule_id }),
    keyword && clause(HAS_KEYWORD, { keyword }),
  );
  const listed = allClauses(
    clause('has({outcomes: Array(String)}, outcome)', { outcomes: outcomesOf(status) }),
    stage && clause("outcome = 'dropped' AND stages_passed = {passed: UInt8}", { passed: STAGES.indexOf(stage) }),
    after && clause(IS_AFTER_CURSOR, { after_ms: after[0], after_run_id: after[1], after_candidate_id: after[2] }),
  );
  // Repeats of a fact are equal, so LIMIT BY can replace FINAL. The engine then filters before it reads the long columns.
  return clickhouse.query(
    `WITH facts AS (SELECT * FROM candidate_fact WHERE ${facts.text}),
    primaries AS (
      SELECT report_id, candidate_id FROM asset_primary FINAL
      WHERE ${isOfVideo ? isOfVideo.text : `asset_key IN (SELECT asset_key FROM facts WHERE ${IS_WRITTEN})`}
    )
    SELECT
      package_id, toString(report_id) AS report_key, run_id, position, candidate_id, url, asset_key, title, author,
      media_ref, stages_passed, rejected_rule_id, rejected_rule_version, rejected_reason_code,
      ${VIDEO_FIELD_COLUMNS.join(', ')},
      toUnixTimestamp64Milli(started_at) AS started_ms,
      toUnixTimestamp64Milli(published_at) AS published_ms,
      toUnixTimestamp64Milli(fetched_at) AS fetched_ms,
      toUnixTimestamp64Milli(written_at) AS written_ms,
      toBool(download_finished_at IS NOT NULL OR (${AWAITS_DOWNLOAD})) AS has_download,
      multiIf(
        ${IS_WRITTEN} AND (report_id, candidate_id) IN primaries, 'ingested',
        ${IS_WRITTEN}, 'duplicate',
        ${AWAITS_DOWNLOAD} AND download_finished_at IS NULL, 'pending',
        'dropped'
      ) AS outcome
    FROM facts
    WHERE ${listed.text}
    ORDER BY ${seed ? 'cityHash64({seed: String}, asset_key), ' : ''}started_at DESC, run_id DESC, candidate_id
    LIMIT 1 BY report_id, position
    LIMIT {limit: UInt32}`,
    { ...facts.parameters, ...listed.parameters, ...(seed && { seed }), limit },
  );
}

export async function describeVideos({ db }: ReadContext, rows: VideoRow[], runs: RunRow[]): Promise<Video[]> {
  const runOf = new Map(runs.map((run) => [run.report_key, run]));
  const chainOf = await chainsOf(db, runs);
  return rows.flatMap((row) => {
    // A run is missing when a revision replaced it between the two reads.
    const run = runOf.get(row.report_key);
    return run ? [toVideo(row, chainOf(run))] : [];
  });
}

export async function toVideoPage(
  context: ReadContext,
  rows: VideoRow[],
  runs: RunRow[],
  pageSize: number,
): Promise<Page<Video>> {
  const page = toPage(rows, pageSize, (row) => [row.started_ms, row.run_id, row.candidate_id]);
  return { ...page, items: await describeVideos(context, page.items, runs) };
}

function toVideo(row: VideoRow, chain: RunChain): Video {
  const passed = row.stages_passed;
  return {
    ...chain,
    candidate_id: row.candidate_id,
    download_task_id: row.has_download ? `${row.run_id}/${row.position}` : null,
    asset_id: passed === STAGES_PASSED.asset_written ? row.asset_key : null,
    asset_key: row.asset_key || null,
    original_url: row.url,
    title: row.title || null,
    author: row.author || null,
    media_ref: row.media_ref || null,
    ...videoFieldsOf(row),
    published_at: timeOrNull(row.published_ms),
    fetched_at: timeOrNull(row.fetched_ms),
    written_at: timeOrNull(row.written_ms),
    is_primary: row.outcome === 'ingested',
    status: row.outcome,
    last_stage_passed: lastStagePassed(passed),
    dropped_at:
      passed === STAGES_PASSED.asset_written || row.outcome === 'pending'
        ? null
        : {
            stage: STAGES[passed],
            rule_id: row.rejected_rule_id || null,
            rule_version: row.rejected_rule_version || null,
            reason_code: row.rejected_reason_code || null,
          },
  };
}

/** A run's videos of each status, from its totals: the first measure, less the others. */
const COUNTS = {
  ingested: ['ingested_count'],
  duplicate: ['asset_write_count', 'ingested_count'],
  written: ['asset_write_count'],
  pending: ['download_pending_count'],
  dropped: ['candidate_count', 'asset_write_count', 'download_pending_count'],
  all: ['candidate_count'],
} as const satisfies Record<VideoStatusFilter, readonly [keyof Measures, ...(keyof Measures)[]]>;
type Totals = Pick<Measures, (typeof COUNTS)[VideoStatusFilter][number]>;

function countOf(totals: Totals, status: VideoStatusFilter): number {
  const [whole, ...others] = COUNTS[status];
  return others.reduce((rest, name) => rest - totals[name], totals[whole]);
}

const hasVideos = (status: VideoStatusFilter) => clause(`NOT is_counts_only AND ${COUNTS[status].join(' - ')} > 0`);

/** How many of these runs it takes to give `wanted` videos, so that the facts of the others are never read. */
function runsNeeded(runs: RunRow[], status: VideoStatusFilter, wanted: number): number {
  let videos = 0;
  const last = runs.findIndex((run) => (videos += countOf(run, status)) >= wanted);
  return last === -1 ? runs.length : last + 1;
}

async function countVideos({ clickhouse }: ReadContext, runs: RunSet): Promise<VideoCounts> {
  const sums = [...new Set(Object.values(COUNTS).flat())].map(sumColumn).join(', ');
  const { text, parameters } = selectRuns(`is_counts_only, ${sums}`, runs);
  const rows = await clickhouse.query<Totals & { is_counts_only: boolean }>(
    `${text} GROUP BY is_counts_only`,
    parameters,
  );
  const byStatus = (isCountsOnly: boolean) => {
    const totals = rows.find((row) => row.is_counts_only === isCountsOnly);
    return fieldsOf(Object.keys(COUNTS) as VideoStatusFilter[], (status) => (totals ? countOf(totals, status) : 0));
  };
  return { listed: byStatus(false), counts_only: byStatus(true) };
}

export async function listVideos(context: ReadContext, scope: Scope, query: VideosQuery): Promise<VideoList> {
  const runs = await runSetOf(context, scope, query);
  const page = await pageVideos(context, runs, query);
  return query.with_counts ? { ...page, counts: await countVideos(context, runs) } : page;
}

async function pageVideos(context: ReadContext, allRuns: RunSet, query: VideosQuery): Promise<Page<Video>> {
  const { page_size, keyword, stage, rule_id, status = stage || rule_id ? 'dropped' : 'ingested' } = query;
  const isSearch = Boolean(keyword || stage || rule_id);
  const after = readVideoCursor(query.page_token);
  const runs = narrow(allRuns, hasVideos(status));
  // Each run gives at least one video, except the cursor's own and those that a search empties.
  const batchSize = isSearch ? MOST_LISTED_RUNS : Math.min(page_size + 2, MOST_LISTED_RUNS);
  const cursor = after && { started_ms: after[0], run_id: after[1], isIncluded: true };

  const rows: VideoRow[] = [];
  const runsOfRows: RunRow[] = [];
  for await (const batch of walkRuns(context, runs, cursor, batchSize)) {
    while (batch.length > 0 && rows.length <= page_size) {
      const limit = page_size + 1 - rows.length;
      // The page before may have shown all of the cursor's run.
      const spent = batch[0]?.run_id === cursor?.run_id ? 1 : 0;
      const some = batch.splice(0, isSearch ? batch.length : spent + runsNeeded(batch.slice(spent), status, limit));
      const found = await findVideos(context, inRunList(some), { status, keyword, stage, rule_id, after, limit });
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
  const runs = narrow(await runSetOf(context, scope, { ...query, from: day, to: day }), hasVideos('ingested'));
  const rows = await findVideos(context, inRunSet(runs), { status: 'ingested', limit: size, seed });
  return { items: await describeVideos(context, rows, await readRuns(context, rows)), next_page_token: null };
}

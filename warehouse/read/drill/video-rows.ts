import { z } from 'zod';
import { idText } from '../../../core/contracts/common.ts';
import type { RunChain } from '../../../core/contracts/runs.ts';
import {
  ALL_STAGES,
  OUTCOMES,
  type Outcome,
  type Video,
  type VideoStatusFilter,
} from '../../../core/contracts/videos.ts';
import { readPageToken, toPage, type Page } from '../../../core/contracts/page-token.ts';
import { STAGES } from '../../../core/vocabulary.ts';
import { statement } from '../../../infra/sql-files.ts';
import { chainsOf, runSortKey, timeOrNull, type RunRow } from './run-rows.ts';
import type { ReadContext } from '../subject.ts';
import type { RunKey, RunKeys } from './scope.ts';

const VIDEOS = statement('clickhouse', 'drill/videos');

type Texts = 'run_id' | 'candidate_id' | 'url' | 'asset_key' | 'title' | 'author' | 'media_ref';
export type VideoRow = RunKey &
  Record<Texts | `rejected_${'rule_id' | 'rule_version' | 'reason_code'}`, string> &
  Record<`${'published' | 'fetched' | 'written'}_ms`, number | null> & {
    position: number;
    stages_passed: 0 | 1 | 2 | 3 | 4;
    has_download: boolean;
    outcome: Outcome;
  };

// Not the report or the position in it, which a revision changes under a reader who is paging.
const sortKey = z.tuple([...runSortKey, idText]);
type VideoCursor = z.infer<typeof sortKey>;

export const readVideoCursor = (token: string | undefined): VideoCursor | null => readPageToken(token, sortKey);

export interface VideoSearch {
  status: VideoStatusFilter;
  limit: number;
  after?: VideoCursor | null;
  keyword?: string | undefined;
  asset_key?: string;
  candidate_id?: string;
  seed?: string;
}

function outcomesOf(status: VideoStatusFilter): readonly Outcome[] {
  if (status === 'all') return OUTCOMES;
  return status === 'written' ? ['ingested', 'duplicate'] : [status];
}

export function findVideos({ clickhouse }: ReadContext, runs: RunKeys, search: VideoSearch): Promise<VideoRow[]> {
  const { status, limit, after, keyword = '', asset_key = '', candidate_id = '', seed = '' } = search;
  const [after_ms, after_run_id, after_candidate_id] = after ?? [0, '', ''];
  return clickhouse.query(`${runs.sql},\n${VIDEOS}`, {
    ...runs.parameters,
    ...{ limit, keyword, asset_key, candidate_id, seed, after_ms, after_run_id, after_candidate_id },
    outcomes: outcomesOf(status),
  });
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
    asset_id: passed === STAGES.length ? row.asset_key : null,
    asset_key: row.asset_key || null,
    original_url: row.url,
    title: row.title || null,
    author: row.author || null,
    media_ref: row.media_ref || null,
    published_at: timeOrNull(row.published_ms),
    fetched_at: timeOrNull(row.fetched_ms),
    written_at: timeOrNull(row.written_ms),
    is_primary: row.outcome === 'ingested',
    status: row.outcome,
    last_stage_passed: ALL_STAGES[passed],
    dropped_at:
      passed === STAGES.length || row.outcome === 'pending'
        ? null
        : {
            stage: STAGES[passed],
            rule_id: row.rejected_rule_id || null,
            rule_version: row.rejected_rule_version || null,
            reason_code: row.rejected_reason_code || null,
          },
  };
}

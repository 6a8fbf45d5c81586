import type { Video } from '../../core/contracts/videos.ts';
import { STAGES } from '../../core/vocabulary.ts';
import type { QueryParameters } from '../../storage/clickhouse.ts';
import type { Queryable } from '../../storage/database.ts';
import { statement } from '../../storage/sql-files.ts';
import { chainsOf, optionalTime } from './run-chain.ts';
import type { RunRow } from './walk-runs.ts';

/** Every candidate of the runs that `keysOf` binds, in no order. */
export const VIDEOS_OF_RUNS = statement('clickhouse', 'drill/videos-of-runs');

type Text = 'candidate_id' | 'url' | 'asset_key' | 'title' | 'author' | 'rule_id' | 'rule_version' | 'reason_code';

export interface VideoRow extends Record<Text, string>, Pick<Video, 'outcome' | 'download_task_id'> {
  report: string;
  position: number;
  stages_passed: number;
  published_ms: number | null;
  fetched_ms: number | null;
  written_ms: number | null;
}

export type VideoOfRun = VideoRow & { run: RunRow };

export const keysOf = (packageId: string, runs: RunRow[]): QueryParameters => ({
  package_id: packageId,
  starts: runs.map((run) => run.started_ms),
  reports: runs.map((run) => run.report),
});

export function withRuns(rows: VideoRow[], runs: RunRow[]): VideoOfRun[] {
  const runsByReport = new Map(runs.map((run) => [run.report, run]));
  return rows.flatMap((row) => {
    const run = runsByReport.get(row.report);
    return run ? [{ ...row, run }] : [];
  });
}

export async function toVideos(db: Queryable, rows: VideoOfRun[]): Promise<Video[]> {
  const chainOf = await chainsOf(
    db,
    rows.map((row) => row.run),
  );
  return rows.map((row) => {
    const nextStage = STAGES[row.stages_passed];
    return {
      ...chainOf(row.run),
      candidate_id: row.candidate_id,
      download_task_id: row.download_task_id,
      asset_id: nextStage ? null : row.asset_key,
      asset_key: row.asset_key || null,
      original_url: row.url,
      title: row.title || null,
      author: row.author || null,
      published_at: optionalTime(row.published_ms),
      fetched_at: optionalTime(row.fetched_ms),
      written_at: optionalTime(row.written_ms),
      is_primary: row.outcome === 'ingested',
      outcome: row.outcome,
      dropped:
        nextStage && row.outcome === 'dropped'
          ? {
              stage: nextStage,
              rule_id: row.rule_id || null,
              rule_version: row.rule_version || null,
              reason_code: row.reason_code || null,
            }
          : null,
    };
  });
}

// Judging is synchronous, so this deals a package's videos out to it in a way that leaves room for other requests.
import type { JudgedField } from '../../core/business-rules/recorded.ts';
import { MOST_JUDGED_VIDEOS } from '../../core/contracts/rule-preview.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { takeTurns } from '../../infra/turns.ts';
import { selectJudgedVideos, type JudgedVideo, type VideoCounts } from '../../warehouse/read/judged-videos.ts';
import type { RunSet } from '../../warehouse/read/run-sets.ts';

const SHORT_ROWS = { most: MOST_JUDGED_VIDEOS, batchSize: 20_000 };
/** A row with one of `LONG_FIELDS` can have thousands of characters. */
const LONG_ROWS = { most: 10_000, batchSize: 2000 };
const LONG_FIELDS: JudgedField[] = ['description', 'tags', 'categories'];

interface Visit {
  fields: JudgedField[];
  sampleSize?: number | undefined;
  signal: AbortSignal;
  /** `weight` is how many videos this one stands for: 1, unless they are sampled. */
  visit: (video: JudgedVideo, weight: number) => void;
}

export async function visitVideos(
  clickhouse: ClickHouse,
  runs: RunSet,
  { fields, sampleSize = Infinity, signal, visit }: Visit,
): Promise<VideoCounts & { sampled_count: number | null }> {
  signal.throwIfAborted();
  const { most, batchSize } = fields.some((field) => LONG_FIELDS.includes(field)) ? LONG_ROWS : SHORT_ROWS;
  const limits = { most: Math.min(most, sampleSize), batchSize };
  const { all, chosen, batches } = await selectJudgedVideos(clickhouse, runs, fields, limits);
  signal.throwIfAborted();

  // Passed and rejected videos are scaled apart, so that rules which change nothing give the recorded counts again.
  const ofPassed = all.passed_count / Math.max(chosen.passed_count, 1);
  const ofRejected = (all.video_count - all.passed_count) / Math.max(chosen.video_count - chosen.passed_count, 1);
  const isSample = chosen.video_count < all.video_count;
  // Reports may arrive between the statements, so what was visited is counted again.
  const visited = { video_count: 0, passed_count: 0 };
  const giveWay = takeTurns(signal);
  for await (const videos of batches) {
    for (const video of videos) {
      await giveWay();
      visit(video, isSample ? (video.has_passed ? ofPassed : ofRejected) : 1);
      visited.video_count++;
      if (video.has_passed) visited.passed_count++;
    }
    signal.throwIfAborted();
  }
  return isSample ? { ...all, sampled_count: visited.video_count } : { ...visited, sampled_count: null };
}

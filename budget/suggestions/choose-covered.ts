import type { Writes } from '../overlap/writes.ts';
import { COVERED } from './thresholds.ts';

export interface CoverQuestion {
  writes: Writes;
  /** Those that count as cover, unless they are chosen. */
  running: Set<string>;
  /** Those that are paused, or suggested for another reason. They rely on the running ones. */
  stopped: Set<string>;
  /** The running sources that may be chosen, the first choice first. */
  candidates: string[];
}

/**
 * Chooses sources that can be paused together, each against those that remain. The last running writer of a video
 * that a stopped or chosen source wrote is never chosen. So each choice loses only videos that it alone wrote, losses
 * add up for any subset, and pausing some of the chosen leaves the rest of the answer as it was.
 */
export function chooseCovered({ writes, running, stopped, candidates }: CoverQuestion): string[] {
  const runningWriters = writes.countWritersAmong(running);
  const relyingWriters = writes.countWritersAmong(stopped);

  const chosen: string[] = [];
  for (const sourceId of candidates) {
    const { written_count, exclusive_count } = writes.of(sourceId);
    const isLittle = (lostCount: number) => 100 * (written_count - lostCount) >= COVERED.percent * written_count;
    // Most sources end here, which spares a look at their sets.
    if (written_count < COVERED.fewestVideos || !isLittle(exclusive_count)) continue;
    const sets = writes.setsOf(sourceId);
    const lost = sets.filter((set) => runningWriters[set] === 1);
    if (!isLittle(writes.countVideos(lost)) || lost.some((set) => relyingWriters[set] !== 0)) continue;
    for (const set of sets) {
      runningWriters[set] = (runningWriters[set] ?? 0) - 1;
      relyingWriters[set] = (relyingWriters[set] ?? 0) + 1;
    }
    chosen.push(sourceId);
  }
  return chosen;
}

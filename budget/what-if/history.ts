import type { SchedulePeriod } from '../../core/vocabulary.ts';

export interface RecordedRun {
  at: number;
  hasSucceeded: boolean;
  /** The period that it was scheduled under. Null when it had no lease, as in a backfill. */
  period: SchedulePeriod | null;
  listed: number;
  /** Turned down by the business rules. */
  rejected: number;
  /** New to the source and passed by the rules. Of a run that did not succeed, only what it wrote. */
  passed: number;
  ingested: number;
}

/** All that the model knows of one source. Times are in milliseconds. */
export interface SourceHistory {
  sourceId: string;
  /** Those in the range, oldest first. */
  runs: RecordedRun[];
  /** Its last successful run before the range. */
  previousRunAt: number | null;
  /** Its period after the last of `runs`. */
  finalPeriod: SchedulePeriod;
  isLocked: boolean;
  /** False when a successful run did not say how many videos passed the rules. */
  hasPassCounts: boolean;
}

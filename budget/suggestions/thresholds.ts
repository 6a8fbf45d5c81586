// docs/budget.md states these, with the reasons.

/** Writes are compared, and tasks counted, over this many days. */
export const COMPARED_DAYS = 30;
/** Room for enough runs of a source at the slowest period, even when one failed. */
export const LOOKBACK_DAYS = 120;
export const FEWEST_RUNS = 3;

export const COVERED = { percent: 95, fewestVideos: 20 };
export const REJECTED = { percent: 95, fewestCandidates: 50, mostRuns: 5 };
export const SATURATED = { percent: 90, mostPeriodsSinceLastRun: 3, limitFactor: 2 };

import { STAGES } from '../vocabulary.ts';
import type { Candidate, RunReport } from './run-report.ts';
import { STAGES_PASSED } from './stages.ts';

/** One run's funnel. Null is a stage that the crawler did not report. */
export interface RunCounts {
  candidate_count: number;
  canonical_count: number | null;
  business_pass_count: number | null;
  download_success_count: number | null;
  asset_write_count: number;
}

/** How many stages in a row the candidate passed. A stage is passed when it has a step and none rejects. */
export function stagesPassed({ steps }: Candidate): number {
  let tried = 0;
  let rejected = 0;
  for (const step of steps) {
    const bit = 1 << STAGES.indexOf(step.stage);
    tried |= bit;
    if (step.result === 'reject') rejected |= bit;
  }
  let passed = 0;
  while (tried & ~rejected & (1 << passed)) passed++;
  return passed;
}

export function countRun({ candidates, counts }: RunReport): RunCounts {
  if (counts) {
    return {
      candidate_count: counts.candidate_count,
      canonical_count: counts.canonical_count ?? null,
      business_pass_count: counts.business_pass_count ?? null,
      download_success_count: counts.download_success_count ?? null,
      asset_write_count: counts.asset_write_count,
    };
  }
  const depths = (candidates ?? []).map(stagesPassed);
  const passing = (stages: number) => depths.filter((depth) => depth >= stages).length;
  return {
    candidate_count: depths.length,
    canonical_count: passing(STAGES_PASSED.canonicalized),
    business_pass_count: passing(STAGES_PASSED.business_passed),
    download_success_count: passing(STAGES_PASSED.downloaded),
    asset_write_count: passing(STAGES_PASSED.asset_written),
  };
}

export function countPendingDownloads({ status, candidates }: RunReport, counts: RunCounts): number {
  if (status !== 'filtered') return 0;
  if (candidates) {
    const isWaiting = (candidate: Candidate) =>
      stagesPassed(candidate) === STAGES_PASSED.business_passed &&
      !candidate.steps.some(({ stage }) => stage === 'downloaded');
    return candidates.filter(isWaiting).length;
  }
  const { business_pass_count: passed, download_success_count: downloaded } = counts;
  return passed === null || downloaded === null ? 0 : passed - downloaded;
}

/** Null, never 0, when there is nothing to divide by. */
export const rate = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);

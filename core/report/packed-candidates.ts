import { assetKeyOf } from '../platforms/video-key.ts';
import { STAGES } from '../vocabulary.ts';
import { stagesPassed } from './funnel.ts';
import { storableMilliseconds } from './report-checks.ts';
import type { Candidate } from './run-report.ts';

/** As JSON, for the columns `candidates` and `written_keys`. A report's id hashes the first, so it must not change. */
export interface PackedCandidates {
  candidates: string;
  writtenKeys: string;
}

// Stage 1 is being saved, which has no step.
const FIRST_STAGE_ORDER = 2;

export function packCandidates(candidates: Candidate[]): PackedCandidates {
  const writtenKeys = new Set<string>();
  const tuples = candidates.map((candidate) => {
    const passed = stagesPassed(candidate);
    const assetKey = assetKeyOf(candidate.url) ?? '';
    if (passed === STAGES.length) writtenKeys.add(assetKey);
    return toTuple(candidate, assetKey, passed);
  });
  return { candidates: JSON.stringify(tuples), writtenKeys: JSON.stringify([...writtenKeys]) };
}

// In the order of the column's tuple.
function toTuple(candidate: Candidate, assetKey: string, passed: number): unknown[] {
  return [
    candidate.candidate_id,
    candidate.url,
    assetKey,
    candidate.title ?? '',
    candidate.author ?? '',
    storableMilliseconds(candidate.published_at),
    storableMilliseconds(candidate.fetched_at),
    candidate.media_ref ?? '',
    passed,
    candidate.steps.map((step) => [
      STAGES.indexOf(step.stage) + FIRST_STAGE_ORDER,
      step.result === 'pass' ? 1 : 0,
      step.rule_id ?? '',
      step.rule_version ?? '',
      step.reason_code ?? '',
      step.retry_count ?? 0,
      Date.parse(step.processed_at),
    ]),
  ];
}

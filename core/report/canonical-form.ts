// A report's id is the hash of its canonical form, which spacing, key order and time zones do not change.
// The form is frozen, and a new field stays out of it. Otherwise a stored report that is sent again would get another
// id, and be held as a conflict.
import { assetKeyOf } from '../platforms/index.ts';
import { stagesPassed, type RunCounts } from './funnel.ts';
import { storableMilliseconds } from './report-checks.ts';
import type { Candidate, ReportHead } from './run-report.ts';
import { STAGE_ORDER, STAGES_PASSED } from './stages.ts';

/** The candidates' part of the form, as JSON, and the videos that they wrote, which the same pass finds. */
export function canonicalCandidates(candidates: Candidate[]): { json: string; writtenKeys: string[] } {
  const writtenKeys = new Set<string>();
  const tuples = candidates.map((candidate) => {
    const passed = stagesPassed(candidate);
    const assetKey = assetKeyOf(candidate.url) ?? '';
    if (passed === STAGES_PASSED.asset_written) writtenKeys.add(assetKey);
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
        STAGE_ORDER[step.stage],
        step.result === 'pass' ? 1 : 0,
        step.rule_id ?? '',
        step.rule_version ?? '',
        step.reason_code ?? '',
        step.retry_count ?? 0,
        Date.parse(step.processed_at),
      ]),
    ];
  });
  return { json: JSON.stringify(tuples), writtenKeys: [...writtenKeys] };
}

/** The whole form, in pieces, so that the large one need not be copied to be hashed. */
export function canonicalForm(
  report: ReportHead & { is_counts_only: boolean; counts: RunCounts },
  candidatesJson: Uint8Array,
): (string | Uint8Array)[] {
  const finishedMs = storableMilliseconds(report.finished_at);
  const head = JSON.stringify({
    run_id: report.run_id,
    revision: report.revision,
    package_id: report.package_id,
    source_type: report.source_type,
    source_id: report.source_id,
    status: report.status,
    error_code: report.error_code ?? '',
    started_at: new Date(report.started_at),
    finished_at: finishedMs === null ? null : new Date(finishedMs),
    is_counts_only: report.is_counts_only,
    candidate_count: report.counts.candidate_count,
    canonical_count: report.counts.canonical_count,
    business_pass_count: report.counts.business_pass_count,
    download_success_count: report.counts.download_success_count,
    asset_write_count: report.counts.asset_write_count,
  });
  return [head.slice(0, -1), ',"candidates":', candidatesJson, '}'];
}

import { createHash } from 'node:crypto';
import { businessDayOf, type BusinessDay } from '../core/business-day.ts';
import type { Delivery } from '../core/delivery.ts';
import { countRun, stagesPassed, type RunCounts } from '../core/funnel.ts';
import { isStorableTime } from '../core/report-checks.ts';
import type { Candidate, RunReport } from '../core/run-report.ts';
import { assetKeyOf } from '../core/video-key.ts';
import { STAGES, type Platform } from '../core/vocabulary.ts';

/** What the catalog and the scheduler know about a run, which its report does not say. */
export interface RunContext {
  package_id: string;
  platform: Platform;
  version_id: string;
  task_id: string;
  scheduled_at: string | null;
  retry_count: number;
  schedule_period_before: number | null;
}

export interface ReportRow {
  run_id: string;
  revision: number;
  /** A 64-bit hash of the content, in decimal. Spacing, key order and time zones do not change it. */
  report_id: string;
  package_id: string;
  business_day: BusinessDay;
  candidate_count: number;
  delivery: Delivery;
  /** The row of the `report` table. */
  json: string;
}

// Stage 1 is being saved, which has no step.
const FIRST_STAGE_ORDER = 2;
const PASSED_RULES = 2;

// Crawlers send placeholders such as 0001-01-01 for a time that they do not know.
const optionalTime = (time: string | null | undefined): Date | null =>
  time && isStorableTime(time) ? new Date(time) : null;

export function toReportRow(report: RunReport, context: RunContext, delivery: Delivery): ReportRow {
  const counts = countRun(report);
  const writtenKeys = new Set<string>();
  const candidates = (report.candidates ?? []).map((candidate) => {
    const passed = stagesPassed(candidate);
    const assetKey = assetKeyOf(candidate.url) ?? '';
    if (passed === STAGES.length) writtenKeys.add(assetKey);
    return toCandidateTuple(candidate, assetKey, passed);
  });
  const startedAt = new Date(report.started_at);
  const content = JSON.stringify({
    run_id: report.run_id,
    revision: report.revision,
    package_id: context.package_id,
    source_type: report.source_type,
    source_id: report.source_id,
    status: report.status,
    error_code: report.error_code ?? '',
    started_at: startedAt,
    finished_at: optionalTime(report.finished_at),
    is_counts_only: Boolean(report.counts),
    ...counts,
    candidates,
  });
  const reportId = createHash('sha256').update(content).digest().readBigUInt64BE().toString();
  const { package_id, ...leaseAndSource } = context;
  const rest = JSON.stringify({
    report_id: reportId,
    ...leaseAndSource,
    ...delivery,
    reason: delivery.reason ?? '',
    batch_id: delivery.batch_id ?? '',
    download_pending_count: countPendingDownloads(report, counts),
    written_keys: [...writtenKeys],
  });
  return {
    run_id: report.run_id,
    revision: report.revision,
    report_id: reportId,
    package_id,
    business_day: businessDayOf(startedAt),
    candidate_count: counts.candidate_count,
    delivery,
    // The two objects are joined as text so that the large one is serialized only once.
    json: `${content.slice(0, -1)},${rest.slice(1)}`,
  };
}

// In the order of the `candidates` column's tuple.
function toCandidateTuple(candidate: Candidate, assetKey: string, passed: number): unknown[] {
  return [
    candidate.candidate_id,
    candidate.url,
    assetKey,
    candidate.title ?? '',
    candidate.author ?? '',
    optionalTime(candidate.published_at)?.getTime() ?? null,
    optionalTime(candidate.fetched_at)?.getTime() ?? null,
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

function countPendingDownloads({ status, candidates }: RunReport, counts: RunCounts): number {
  if (status !== 'filtered') return 0;
  if (candidates) {
    const isWaiting = (candidate: Candidate) =>
      stagesPassed(candidate) === PASSED_RULES && !candidate.steps.some(({ stage }) => stage === 'downloaded');
    return candidates.filter(isWaiting).length;
  }
  const { business_pass_count: passed, download_success_count: downloaded } = counts;
  return passed === null || downloaded === null ? 0 : passed - downloaded;
}

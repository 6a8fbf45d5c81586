import { createHash } from 'node:crypto';
import { businessDayOf, type BusinessDay } from '../../core/business-day.ts';
import type { Delivery } from '../../core/report/delivery.ts';
import { storableMilliseconds } from '../../core/report/report-checks.ts';
import type { ReportDigest } from '../../core/report/report-digest.ts';
import type { Platform } from '../../core/vocabulary.ts';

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

export function toReportRow(report: ReportDigest, context: RunContext, delivery: Delivery): ReportRow {
  const { counts, packed } = report;
  const startedAt = new Date(report.started_at);
  const finishedMs = storableMilliseconds(report.finished_at);
  const head = JSON.stringify({
    run_id: report.run_id,
    revision: report.revision,
    package_id: context.package_id,
    source_type: report.source_type,
    source_id: report.source_id,
    status: report.status,
    error_code: report.error_code ?? '',
    started_at: startedAt,
    finished_at: finishedMs === null ? null : new Date(finishedMs),
    is_counts_only: report.is_counts_only,
    ...counts,
  });
  // The objects are joined as text, because the large parts are serialized already.
  const opening = `${head.slice(0, -1)},"candidates":`;
  const hash = createHash('sha256').update(opening).update(packed.candidates).update('}');
  const reportId = hash.digest().readBigUInt64BE().toString();
  const { package_id, ...leaseAndSource } = context;
  const rest = JSON.stringify({
    report_id: reportId,
    ...leaseAndSource,
    ...delivery,
    reason: delivery.reason ?? '',
    batch_id: delivery.batch_id ?? '',
    download_pending_count: report.download_pending_count,
  });
  return {
    run_id: report.run_id,
    revision: report.revision,
    report_id: reportId,
    package_id,
    business_day: businessDayOf(startedAt),
    candidate_count: counts.candidate_count,
    delivery,
    json: `${opening}${packed.candidates},"written_keys":${packed.writtenKeys},${rest.slice(1)}`,
  };
}

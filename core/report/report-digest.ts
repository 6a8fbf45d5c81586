import { countPendingDownloads, countRun, type RunCounts } from './funnel.ts';
import { packCandidates, type PackedCandidates } from './packed-candidates.ts';
import { findContentFault, type QualityCode, type ReportFault } from './report-checks.ts';
import type { ReportHead, RunReport } from './run-report.ts';

/** All that the log's readers need of a report. Its thousands of objects are gone, so it is cheap to keep. */
export interface ReportDigest extends ReportHead {
  is_counts_only: boolean;
  counts: RunCounts;
  download_pending_count: number;
  contentFault: ReportFault<QualityCode> | null;
  packed: PackedCandidates;
}

export function digestReport(report: RunReport): ReportDigest {
  const { candidates, counts: sentCounts, ...head } = report;
  const counts = countRun(report);
  return {
    ...head,
    is_counts_only: Boolean(sentCounts),
    counts,
    download_pending_count: countPendingDownloads(report, counts),
    contentFault: findContentFault(report),
    packed: packCandidates(candidates ?? []),
  };
}

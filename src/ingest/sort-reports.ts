import type { Queue } from '../core/contracts/queues.ts';
import type { Delivery } from '../core/delivery.ts';
import { describeShapeFault, parseReport } from '../core/parse-report.ts';
import { findOwnershipFault, findQualityFault, type ReportFault } from '../core/report-checks.ts';
import type { RunReport } from '../core/run-report.ts';
import type { Stores } from '../storage/stores.ts';
import { toReportRow, type ReportRow, type RunContext } from '../warehouse/report-row.ts';
import { findConflicts } from '../warehouse/store-reports.ts';
import { lookUpRunFacts, type KnownLease, type KnownSource } from './run-facts.ts';

export interface Arrival {
  message: Uint8Array;
  delivery: Delivery;
}

export interface HeldArrival extends Arrival {
  queue: Queue;
  fault: ReportFault;
  report?: RunReport;
}

const CONFLICT: ReportFault = {
  code: 'REVISION_CONFLICT',
  detail: 'This run_id and revision were already counted with other content; send a higher revision',
};

/** Tells the reports that count from those that must be held. It writes nothing. */
export async function sortReports(
  context: Pick<Stores, 'db' | 'clickhouse'>,
  arrivals: Arrival[],
): Promise<{ rows: ReportRow[]; held: HeldArrival[] }> {
  const held: HeldArrival[] = [];
  const parsed: (Arrival & { report: RunReport })[] = [];
  for (const arrival of arrivals) {
    const { report, fault } = parseReport(arrival.message);
    if (report) parsed.push({ ...arrival, report });
    else held.push({ ...arrival, queue: 'quality', fault: { code: fault.code, detail: describeShapeFault(fault) } });
  }

  const { sources, leases } = await lookUpRunFacts(
    context.db,
    parsed.map(({ report }) => report),
  );
  const sound = new Map<ReportRow, (typeof parsed)[number]>();
  for (const arrival of parsed) {
    const { report, delivery } = arrival;
    const source = sources.get(report.source_id);
    const lease = leases.get(report.run_id);
    const qualityFault = findQualityFault(report, delivery.received_at, lease);
    const fault = qualityFault ?? findOwnershipFault(report, source);
    if (fault) held.push({ ...arrival, queue: qualityFault ? 'quality' : 'unassigned', fault });
    else if (source) sound.set(toReportRow(report, runContextOf(source, lease), delivery), arrival);
  }

  const conflicts = await findConflicts(context, [...sound.keys()]);
  const rows: ReportRow[] = [];
  for (const [row, arrival] of sound) {
    if (conflicts.has(row)) held.push({ ...arrival, queue: 'quality', fault: CONFLICT });
    else rows.push(row);
  }
  return { rows, held };
}

function runContextOf({ package_id, platform, version_id }: KnownSource, lease: KnownLease | undefined): RunContext {
  return {
    package_id,
    platform,
    version_id: lease?.version_id ?? version_id,
    task_id: lease?.task_id ?? '',
    scheduled_at: lease?.scheduled_at ?? null,
    retry_count: lease?.retry_count ?? 0,
    schedule_period_before: lease?.schedule_period_before ?? null,
  };
}

import type { Queue } from '../core/contracts/queues.ts';
import type { Delivery } from '../core/delivery.ts';
import { describeShapeFault } from '../core/parse-report.ts';
import { findOwnershipFault, findQualityFault, type ReportFault, type SourceOwnership } from '../core/report-checks.ts';
import type { ReportDigest } from '../core/report-digest.ts';
import { readReport } from '../storage/read-report.ts';
import type { Stores } from '../storage/stores.ts';
import { toReportRow, type ReportRow, type RunContext } from '../warehouse/report-row.ts';
import { findConflicts } from '../warehouse/store-reports.ts';
import { lookUpRunFacts, type KnownLease, type KnownSource, type RunFacts } from './run-facts.ts';

export interface Arrival {
  message: Uint8Array;
  delivery: Delivery;
}

export interface HeldArrival extends Arrival {
  queue: Queue;
  fault: ReportFault;
  report?: ReportDigest;
}

export interface CountedArrival extends Arrival {
  report: ReportDigest;
  row: ReportRow;
  /** Set when an assignment placed a leased run, whose task the scheduler cannot find from the message. */
  assignedTask?: SourceOwnership;
}

const CONFLICT: ReportFault = {
  code: 'REVISION_CONFLICT',
  detail: 'This run_id and revision were already counted with other content; send a higher revision',
};

/** Tells the reports that count from those that must be held. It writes nothing. */
export async function sortReports(
  context: Pick<Stores, 'db' | 'clickhouse'>,
  arrivals: Arrival[],
): Promise<{ rows: ReportRow[]; held: HeldArrival[]; counted: CountedArrival[] }> {
  const held: HeldArrival[] = [];
  const parsed: (Arrival & { report: ReportDigest })[] = [];
  for (const arrival of arrivals) {
    const { report, fault } = readReport(arrival.message);
    if (report) parsed.push({ ...arrival, report });
    else held.push({ ...arrival, queue: 'quality', fault: { code: fault.code, detail: describeShapeFault(fault) } });
  }

  const facts = await lookUpRunFacts(
    context.db,
    parsed.map(({ report }) => report),
  );
  const sound = new Map<ReportRow, CountedArrival>();
  for (const arrival of parsed) {
    const { delivery } = arrival;
    const lease = facts.leases.get(arrival.report.run_id);
    const assigned = findAssignment(arrival.report, facts);
    const source = assigned ?? facts.sources.get(arrival.report.source_id);
    const report = assigned ? { ...arrival.report, ...ownershipOf(assigned) } : arrival.report;
    const qualityFault = findQualityFault(report, delivery.received_at, lease);
    const fault = qualityFault ?? findOwnershipFault(report, source);
    if (fault) {
      held.push({ ...arrival, queue: qualityFault ? 'quality' : 'unassigned', fault });
    } else if (source) {
      const row = toReportRow(report, runContextOf(source, lease), delivery);
      const hasTask = lease && delivery.origin === 'live';
      sound.set(row, { ...arrival, row, ...(assigned && hasTask && { assignedTask: ownershipOf(assigned) }) });
    }
  }

  const conflicts = await findConflicts(context, [...sound.keys()]);
  const counted: CountedArrival[] = [];
  for (const [row, arrival] of sound) {
    if (conflicts.has(row)) held.push({ ...arrival, queue: 'quality', fault: CONFLICT });
    else counted.push(arrival);
  }
  return { rows: counted.map(({ row }) => row), held, counted };
}

/** A report that can be placed by what it says is never moved. */
function findAssignment(report: ReportDigest, { assignments, sources, leases }: RunFacts): KnownSource | undefined {
  const ofRun = assignments.get(report.run_id);
  if (!ofRun) return undefined;
  const fitsLease = (leases.get(report.run_id) ?? report).source_id === report.source_id;
  if (fitsLease && !findOwnershipFault(report, sources.get(report.source_id))) return undefined;
  return ofRun.find(({ revision }) => revision <= report.revision) ?? ofRun.at(-1);
}

const ownershipOf = ({ package_id, source_type, source_id }: SourceOwnership): SourceOwnership => ({
  package_id,
  source_type,
  source_id,
});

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

import type { Queue } from '../core/contracts/queues.ts';
import type { Delivery } from '../core/report/delivery.ts';
import { describeShapeFault, type ShapeFault } from '../core/report/parse-report.ts';
import {
  findOwnershipFault,
  findQualityFault,
  type ReportFault,
  type SourceOwnership,
} from '../core/report/report-checks.ts';
import type { ReportDigest } from '../core/report/report-digest.ts';
import { readReport } from '../infra/log/read-report.ts';
import type { Stores } from '../infra/stores.ts';
import { toReportRow, type ReportRow, type RunContext } from '../warehouse/write/report-row.ts';
import { findConflicts } from '../warehouse/write/store-reports.ts';
import { lookUpRunFacts, type KnownLease, type KnownSource, type RunFacts } from './run-facts.ts';

export interface Arrival {
  message: Uint8Array;
  delivery: Delivery;
}

interface Hold {
  queue: Queue;
  fault: ReportFault;
}

export interface HeldArrival extends Arrival, Hold {
  report?: ReportDigest;
}

export interface CountedArrival extends Arrival {
  report: ReportDigest;
  row: ReportRow;
  /** Set when an assignment placed it: why it would be held without one. */
  otherwise?: Hold;
  /** Set when an assignment placed a leased run, whose task the scheduler cannot find from the message. */
  assignedTask?: SourceOwnership;
}

const CONFLICT: ReportFault = {
  code: 'REVISION_CONFLICT',
  detail: 'This run_id and revision were already counted with other content; send a higher revision',
};

/** Tells the reports that count from those that must be held, as if assigned to `trial` if given. It writes nothing. */
export async function sortReports(
  context: Pick<Stores, 'db' | 'clickhouse'>,
  arrivals: Arrival[],
  trial?: KnownSource,
): Promise<{ rows: ReportRow[]; held: HeldArrival[]; counted: CountedArrival[] }> {
  const held: HeldArrival[] = [];
  const parsed: (Arrival & { report: ReportDigest })[] = [];
  for (const arrival of arrivals) {
    const { report, fault } = readReport(arrival.message);
    if (report) parsed.push({ ...arrival, report });
    else held.push({ ...arrival, queue: 'quality', fault: toReportFault(fault) });
  }

  const facts = await lookUpRunFacts(
    context.db,
    parsed.map(({ report }) => report),
  );
  const sound = new Map<ReportRow, CountedArrival>();
  for (const arrival of parsed) {
    const { delivery } = arrival;
    const lease = facts.leases.get(arrival.report.run_id);
    const claimed = facts.sources.get(arrival.report.source_id);
    const assigned = canPlaceItself(arrival.report, claimed, lease)
      ? undefined
      : (trial ?? findAssignment(arrival.report, facts));
    const source = assigned ?? claimed;
    const report = assigned ? { ...arrival.report, ...ownershipOf(assigned) } : arrival.report;
    const hold = findHold(report, delivery, source, lease);
    if (hold) {
      held.push({ ...arrival, ...hold });
    } else if (source) {
      const row = toReportRow(report, runContextOf(source, lease), delivery);
      const otherwise = assigned && findHold(arrival.report, delivery, claimed, lease);
      const assignedTask = assigned && lease && delivery.origin === 'live' ? ownershipOf(assigned) : undefined;
      sound.set(row, { ...arrival, row, ...(otherwise && { otherwise }), ...(assignedTask && { assignedTask }) });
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

const toReportFault = (fault: ShapeFault): ReportFault => ({
  code: fault.code,
  detail: describeShapeFault(fault),
  facts: { ...fault.cause.values, fault: fault.cause.code, ...(fault.field && { field: fault.field }) },
});

function findHold(
  report: ReportDigest,
  { received_at }: Delivery,
  source: KnownSource | undefined,
  lease: KnownLease | undefined,
): Hold | null {
  const qualityFault = findQualityFault(report, received_at, lease);
  const fault = qualityFault ?? findOwnershipFault(report, source);
  return fault && { queue: qualityFault ? 'quality' : 'unassigned', fault };
}

/** Such a report is never moved. */
const canPlaceItself = (report: ReportDigest, source: KnownSource | undefined, lease: KnownLease | undefined) =>
  (lease ?? report).source_id === report.source_id && !findOwnershipFault(report, source);

function findAssignment(report: ReportDigest, { assignments }: RunFacts): KnownSource | undefined {
  const ofRun = assignments.get(report.run_id);
  return ofRun?.find(({ revision }) => revision <= report.revision) ?? ofRun?.at(-1);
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

import { groupBy } from '../core/collections.ts';
import type { Queue } from '../core/contracts/queues.ts';
import { toHeaders, type Delivery } from '../core/report/delivery.ts';
import { describeShapeFault, type ShapeFault, type ReportDigest } from '../core/report/parse-report.ts';
import {
  findOwnershipFault,
  findQualityFault,
  type ReportFault,
  type SourceOwnership,
} from '../core/report/report-checks.ts';
import { MAX_REPORT_BYTES, type ReportHead } from '../core/report/run-report.ts';
import type { Platform } from '../core/vocabulary.ts';
import type { LogMessage } from '../infra/log/log.ts';
import { readReport } from '../infra/log/read-report.ts';
import type { Queryable } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import type { Stores } from '../infra/stores.ts';
import { findExpiredLeases } from '../warehouse/read/expired-leases.ts';
import { RETRY_COUNT } from '../warehouse/write/mirror.ts';
import { compareWithStored, toReportRow, type ReportRow, type RunContext } from '../warehouse/write/store-reports.ts';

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
): Promise<{ held: HeldArrival[]; counted: CountedArrival[] }> {
  const held: HeldArrival[] = [];
  const parsed: (Arrival & { report: ReportDigest })[] = [];
  for (const arrival of arrivals) {
    const { report, fault } = readReport(arrival.message);
    if (report) parsed.push({ ...arrival, report });
    else held.push({ ...arrival, queue: 'quality', fault: toReportFault(fault) });
  }

  const facts = await lookUpRunFacts(
    context,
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

  const { conflicts, repeats } = await compareWithStored(context, [...sound.keys()]);
  const counted: CountedArrival[] = [];
  for (const [row, arrival] of sound) {
    if (conflicts.has(row)) held.push({ ...arrival, queue: 'quality', fault: CONFLICT });
    else counted.push({ ...arrival, row: { ...row, isRepeat: repeats.has(row) } });
  }
  return { held, counted };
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

/** No assignment applies to a report that names its own package and source correctly. */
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

export interface KnownSource extends SourceOwnership {
  platform: Platform;
  version_id: string;
}

interface KnownLease {
  run_id: string;
  source_id: string;
  task_id: string;
  version_id: string;
  scheduled_at: string;
  retry_count: number;
  schedule_period_before: number;
}

type Assignment = KnownSource & { run_id: string; revision: number };

interface RunFacts {
  /** By run, highest revision first. */
  assignments: Map<string, Assignment[]>;
  sources: Map<string, KnownSource>;
  leases: Map<string, KnownLease>;
}

/** Deleted sources are found too, because their history still counts. */
export const findSources = (db: Queryable, sourceIds: (string | null)[]) =>
  db.query<KnownSource>(sql`
    SELECT source_id, source_type, package_id, platform, version_id FROM source
    WHERE source_id = ANY(${sourceIds}::text[])`);

/** What the catalog and the scheduler know about these reports. */
async function lookUpRunFacts(context: Pick<Stores, 'db' | 'clickhouse'>, reports: ReportHead[]): Promise<RunFacts> {
  const { db } = context;
  const runIds = reports.map((report) => report.run_id);
  const sources = await findSources(db, [...new Set(reports.map((report) => report.source_id))]);
  const leases = await db.query<KnownLease>(sql`
    SELECT l.run_id, t.source_id, t.task_id, l.version_id, t.scheduled_at,
      ${RETRY_COUNT} AS retry_count, t.schedule_period_before
    FROM run_lease l JOIN task t USING (task_id)
    WHERE l.run_id = ANY(${runIds}::text[])`);
  leases.push(...(await findExpiredLeases(context, runIds, leases)));
  const assigned = await db.query<Assignment>(sql`
    SELECT a.run_id, a.revision, source_id, s.source_type, s.package_id, s.platform, s.version_id
    FROM run_assignment a JOIN source s USING (source_id)
    WHERE a.run_id = ANY(${runIds}::text[]) AND a.withdrawn_by IS NULL ORDER BY a.revision DESC`);
  return {
    assignments: groupBy(assigned, (row) => row.run_id),
    sources: new Map(sources.map((source) => [source.source_id, source])),
    leases: new Map(leases.map((lease) => [lease.run_id, lease])),
  };
}

const COPY_HEADER = 'crawlbook-scheduler-copy';

export const isSchedulerCopy = ({ headers }: Pick<LogMessage, 'headers'>): boolean => COPY_HEADER in headers;

/**
 * The scheduler goes by the message alone, so an assigned report closes its task through a copy that names the source.
 * The warehouse passes over that copy, which would go on counting after the assignment was taken back.
 */
export function copiesForScheduler(arrivals: CountedArrival[]): LogMessage[] {
  return arrivals.flatMap(({ assignedTask, message, report, delivery }) => {
    if (!assignedTask) return [];
    // Of a repeated JSON key the last wins, so the rest of the report stays as it was sent.
    const opening = message.subarray(0, message.lastIndexOf('}'.charCodeAt(0)));
    const value = Buffer.concat([opening, Buffer.from(`,${JSON.stringify(assignedTask).slice(1)}`)]);
    const headers = { ...toHeaders(delivery), [COPY_HEADER]: 'true' };
    return value.length > MAX_REPORT_BYTES ? [] : [{ key: report.run_id, value, headers }];
  });
}

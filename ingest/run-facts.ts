import { groupBy } from '../core/group-by.ts';
import type { SourceOwnership } from '../core/report/report-checks.ts';
import type { ReportHead } from '../core/report/run-report.ts';
import type { Platform } from '../core/vocabulary.ts';
import type { Queryable } from '../infra/postgres/database.ts';

export interface KnownSource extends SourceOwnership {
  platform: Platform;
  version_id: string;
}

export interface KnownLease {
  run_id: string;
  source_id: string;
  task_id: string;
  version_id: string;
  scheduled_at: string;
  retry_count: number;
  schedule_period_before: number;
}

type Assignment = KnownSource & { run_id: string; revision: number };

export interface RunFacts {
  /** By run, highest revision first. */
  assignments: Map<string, Assignment[]>;
  sources: Map<string, KnownSource>;
  leases: Map<string, KnownLease>;
}

/** What the catalog and the scheduler know about these reports. Deleted sources are known: their history counts. */
export async function lookUpRunFacts(db: Queryable, reports: ReportHead[]): Promise<RunFacts> {
  const sources = await db.query<KnownSource>(
    'SELECT source_id, source_type, package_id, platform, version_id FROM source WHERE source_id = ANY($1::text[])',
    [[...new Set(reports.map((report) => report.source_id))]],
  );
  const leases = await db.query<KnownLease>(
    `SELECT l.run_id, t.source_id, t.task_id, l.version_id, t.scheduled_at,
       CASE WHEN l.attempt = 1 THEN 0 ELSE (
         SELECT count(*) FROM run_lease earlier WHERE earlier.task_id = l.task_id AND earlier.attempt < l.attempt
           AND earlier.outcome IS DISTINCT FROM 'released'
       ) END AS retry_count,
       t.schedule_period_before
     FROM run_lease l JOIN task t USING (task_id)
     WHERE l.run_id = ANY($1::text[])`,
    [reports.map((report) => report.run_id)],
  );
  const assigned = await db.query<Assignment>(
    `SELECT a.run_id, a.revision, source_id, s.source_type, s.package_id, s.platform, s.version_id
     FROM run_assignment a JOIN source s USING (source_id)
     WHERE a.run_id = ANY($1::text[]) AND a.withdrawn_by IS NULL ORDER BY a.revision DESC`,
    [reports.map((report) => report.run_id)],
  );
  return {
    assignments: groupBy(assigned, (row) => row.run_id),
    sources: new Map(sources.map((source) => [source.source_id, source])),
    leases: new Map(leases.map((lease) => [lease.run_id, lease])),
  };
}

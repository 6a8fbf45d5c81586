import { requirePackage } from '../../catalog/packages/require-package.ts';
import { sourceNotFound } from '../../catalog/sources/read-sources.ts';
import type { DayRange } from '../../core/business-day.ts';
import type { RunFilters } from '../../core/contracts/runs.ts';
import { AppError } from '../../core/errors.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import type { QueryParameters } from '../../storage/clickhouse.ts';
import type { Stores } from '../../storage/stores.ts';

export type DrillContext = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;

/** What a drill-down starts from. */
export type Subject = { package_id: string } | { source_type: SourceType; source_id: string } | { run_id: string };

export interface Scope {
  package_id: string;
  source_id?: string;
  run?: { run_id: string; business_day: string };
}

export const runNotFound = (runId: string): AppError =>
  new AppError('not_found', 'RUN_NOT_FOUND', `No report counts for run ${runId}. It is unknown, unreported or voided.`);

/** A deleted source is found, so that its history stays readable. */
export async function resolveScope({ db, clickhouse }: DrillContext, subject: Subject): Promise<Scope> {
  if ('package_id' in subject) return { package_id: (await requirePackage(db, subject.package_id)).package_id };
  if ('source_id' in subject) {
    const [source] = await db.query<Scope>(
      'SELECT package_id, source_id FROM source WHERE source_id = $1 AND source_type = $2',
      [subject.source_id, subject.source_type],
    );
    if (!source) throw sourceNotFound(subject);
    return source;
  }
  const { run_id } = subject;
  const [found] = await clickhouse.query<Record<'package_id' | 'source_id' | 'business_day', string>>(
    `SELECT package_id, source_id, business_day FROM run_total_by_source FINAL
     WHERE (source_id, business_day) IN (SELECT source_id, toDate(started_at) FROM report WHERE run_id = {run_id: String})
       AND run_id = {run_id: String} AND run_count > 0`,
    { run_id },
  );
  if (!found) throw runNotFound(run_id);
  const { business_day, ...source } = found;
  return { ...source, run: { run_id, business_day } };
}

export interface RunSelection {
  /** A FROM and a WHERE clause. More conditions can follow with AND. */
  clauses: string;
  parameters: QueryParameters;
}

/** The counted runs of a scope in a range of days, from the copy of the totals whose key fits. */
export function selectRuns(scope: Scope, { platform, source_type }: RunFilters, { from, to }: DayRange): RunSelection {
  const { package_id, source_id, run } = scope;
  const equal = Object.entries({ package_id, source_id, run_id: run?.run_id, platform, source_type }).filter(
    ([, value]) => value !== undefined,
  );
  return {
    clauses: `FROM ${source_id ? 'run_total_by_source' : 'run_total'} FINAL
      WHERE run_count > 0 AND business_day BETWEEN {from: Date} AND {to: Date}
      ${equal.map(([column]) => `AND ${column} = {${column}: String}`).join(' ')}`,
    parameters: { ...Object.fromEntries(equal), from, to },
  };
}

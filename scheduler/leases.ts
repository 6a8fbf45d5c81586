import { businessDayOf, toBusinessTime } from '../core/business-day.ts';
import { SECOND } from '../core/clock.ts';
import {
  TASK_KINDS,
  type LeasedTask,
  type LeaseRequest,
  type Renewal,
  type TaskKind,
} from '../core/contracts/tasks.ts';
import { AppError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import type { PackageStatus } from '../core/vocabulary.ts';
import type { Transaction } from '../infra/postgres/database.ts';
import { statement } from '../infra/sql-files.ts';
import { findAllowances, sampleAllowances } from './allowances.ts';
import { loadAttempt } from './attempt-store.ts';
import { expireLeases } from './expire-leases.ts';
import { startPackages } from './package-progress.ts';
import { findReadHorizon, WORKER_PATIENCE_MS, type LeaseContext } from './read-horizon.ts';
import { changeSchedules } from './schedule-lock.ts';
import { expireIfOverdue, renew } from './transitions.ts';
import { withRules, type VersionRules } from './version-rules.ts';

const FIND_DUE = statement('postgres', 'scheduler/find-due');
const START_RUNS = statement('postgres', 'scheduler/start-runs');
const NOTE_WORKER = statement('postgres', 'scheduler/note-worker');
const RENEW_LEASE = statement('postgres', 'scheduler/renew-lease');

interface DueRow extends Omit<
  LeasedTask,
  'run_id' | 'task_id' | 'query_text' | 'account_url' | 'lease_expires_at' | keyof VersionRules
> {
  open_task_id: string | null;
  target: string;
  package_status: PackageStatus;
}

/** Hands out due tasks, by priority and then due time. Those of sample packages go to a caller that asks for them alone. */
export async function leaseTasks(
  context: LeaseContext,
  request: LeaseRequest,
  { samples = false }: { samples?: boolean } = {},
): Promise<LeasedTask[]> {
  const kinds = kindsWantedBy(request);
  const kindColumns = [kinds.map(({ platform }) => platform), kinds.map(({ source_type }) => source_type)];
  const platforms = [...new Set(kinds.map(({ platform }) => platform))];
  const horizon = await findReadHorizon(context, WORKER_PATIENCE_MS);
  const { due, tasks } = await changeSchedules(context, async (tx, now) => {
    if (horizon) await expireLeases(tx, horizon);
    if (!samples) await tx.query(NOTE_WORKER, [request.worker_id, ...kindColumns, now]);
    const allowances = samples
      ? sampleAllowances(platforms, request.limit)
      : await findAllowances(tx, platforms, request.limit, now);
    const due = await tx.query<DueRow>(FIND_DUE, [
      now,
      request.limit,
      samples,
      allowances.map(({ platform }) => platform),
      allowances.map(({ priority }) => priority),
      allowances.map(({ rank }) => rank),
      allowances.map(({ new_tasks }) => new_tasks),
      ...kindColumns,
    ]);
    return { due, tasks: await startRuns(tx, due, request, now) };
  });
  const pending = due.filter((row) => row.package_status === 'pending').map((row) => row.package_id);
  await startPackages(context, [...new Set(pending)]);
  return tasks;
}

function kindsWantedBy({ platforms, source_types, serves }: LeaseRequest): TaskKind[] {
  const isWanted = ({ platform, source_type }: TaskKind) =>
    (platforms?.includes(platform) ?? true) &&
    (source_types?.includes(source_type) ?? true) &&
    (serves?.some((kind) => kind.platform === platform && kind.source_type === source_type) ?? true);
  return TASK_KINDS.filter(isWanted);
}

async function startRuns(
  tx: Transaction,
  due: DueRow[],
  { worker_id, lease_seconds }: LeaseRequest,
  now: Date,
): Promise<LeasedTask[]> {
  if (due.length === 0) return [];
  const expiresAt = toBusinessTime(now.getTime() + lease_seconds * SECOND);
  const tasks = (await withRules(tx, due)).map((row) => ({
    run_id: newId('run'),
    task_id: row.open_task_id ?? newId('task'),
    attempt: row.attempt,
    package_id: row.package_id,
    version_id: row.version_id,
    source_type: row.source_type,
    source_id: row.source_id,
    platform: row.platform,
    ...(row.source_type === 'query' ? { query_text: row.target } : { account_url: row.target }),
    rules: row.rules,
    rule_version: row.rule_version,
    scheduled_at: row.scheduled_at,
    lease_expires_at: expiresAt,
  }));
  const runs = JSON.stringify(tasks, ['run_id', 'task_id', 'attempt', 'source_id', 'version_id', 'scheduled_at']);
  await tx.query(START_RUNS, [runs, worker_id, now, lease_seconds, expiresAt, businessDayOf(now)]);
  return tasks;
}

/** Extends a lease that is still held by as long as it was taken for. */
export async function renewLease(context: LeaseContext, runId: string): Promise<Renewal> {
  const horizon = await findReadHorizon(context, WORKER_PATIENCE_MS);
  return changeSchedules(context, async (tx, now) => {
    const attempt = await loadAttempt(tx, runId);
    const { lease } = attempt;
    if (horizon) expireIfOverdue(attempt, horizon.getTime());
    if (lease.outcome !== null) {
      throw new AppError('conflict', 'LEASE_LOST', `The lease of run ${runId} has ended: ${lease.outcome}.`);
    }
    renew(attempt, now.getTime());
    await tx.query(RENEW_LEASE, [runId, lease.lease_expires_at, now]);
    return { run_id: runId, lease_expires_at: lease.lease_expires_at };
  });
}

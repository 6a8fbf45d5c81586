import { recordAudit } from '../people/audit/record-audit.ts';
import { sourceNotFound } from '../catalog/sources/read-sources.ts';
import type { DueSource } from '../core/contracts/tasks.ts';
import { AppError } from '../core/errors.ts';
import type { Actor } from '../core/roles.ts';
import type { PolicyStatus, SourceType } from '../core/vocabulary.ts';
import { onlyRow } from '../infra/postgres/database.ts';
import { statement } from '../infra/sql-files.ts';
import { expireRuns } from './expire-leases.ts';
import { changeSchedules, type SchedulerContext } from './schedule-lock.ts';

const FIND_SOURCE_STATE = statement('postgres', 'scheduler/find-source-state');
const MAKE_DUE = statement('postgres', 'scheduler/make-due');

interface SourceState {
  package_id: string;
  status: PolicyStatus;
  next_run_at: string | null;
  enabled: boolean;
  run_id: string | null;
  lease_expires_at: string | null;
}

/** Makes a source leasable at once. A task that waits for a retry stops waiting; no second one is made. */
export function runNow(
  context: SchedulerContext,
  actor: Actor,
  sourceType: SourceType,
  sourceId: string,
): Promise<DueSource> {
  return changeSchedules(context, async (tx, now) => {
    const [source] = await tx.query<SourceState>(FIND_SOURCE_STATE, [sourceType, sourceId]);
    if (!source) throw sourceNotFound({ source_type: sourceType, source_id: sourceId });
    requireRunnable(source, now);
    if (source.run_id) await expireRuns(tx, [source.run_id], now);
    const due = onlyRow(await tx.query<DueSource>(MAKE_DUE, [sourceId, now]));
    await recordAudit(tx, { actor: actor.name, at: now, package_id: source.package_id }, [
      {
        action: 'source.run',
        source_id: sourceId,
        before_value: { status: source.status, next_run_at: source.next_run_at },
        after_value: { status: due.status, next_run_at: due.next_run_at },
      },
    ]);
    return due;
  });
}

function requireRunnable({ status, enabled, lease_expires_at }: SourceState, now: Date): void {
  const conflict = (code: string, message: string) => new AppError('conflict', code, message);
  if (status === 'draft') throw conflict('SOURCE_IS_DRAFT', 'This source is a draft. Publish its package first.');
  if (status === 'completed') throw conflict('SOURCE_COMPLETED', 'This one-off source is completed.');
  if (status === 'paused') throw conflict('SOURCE_PAUSED', 'This source is paused. Resume it first.');
  if (!enabled) throw conflict('SOURCE_PAUSED', "This source's package is paused, or has its platform switched off.");
  if (lease_expires_at && new Date(lease_expires_at) > now) {
    throw conflict('SOURCE_RUNNING', 'This source is already running.');
  }
}

import { recordAudit, type AuditEntry } from '../../people/audit/record-audit.ts';
import { chunksOf } from '../../infra/postgres/chunks.ts';
import { markPackageChanged } from '../../catalog/packages/package-status.ts';
import type { ScheduleChange } from '../../core/contracts/source-controls.ts';
import type { Source } from '../../core/contracts/sources.ts';
import { groupBy } from '../../core/group-by.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { lockSchedules } from '../schedule-lock.ts';

const PLAN_CHANGES = statement('postgres', 'scheduler/plan-manual-changes');
const SAVE_CHANGES = statement('postgres', 'scheduler/save-manual-changes');

type Settings = Pick<Source, 'status' | 'priority' | 'schedule_period' | 'is_period_locked'>;

interface PlannedChange {
  source_id: string;
  package_id: string;
  /** The source's latest task. */
  task_id: string | null;
  before: Settings;
  after: Settings;
  next_run_before: string | null;
  next_run_after: string | null;
}

interface ManualChange {
  sourceIds: string[];
  change: ScheduleChange;
  now: Date;
}

function plan(db: Queryable, { sourceIds, change, now }: ManualChange): Promise<PlannedChange[]> {
  const settings = [change.priority, change.schedule_period, change.is_period_locked, change.status];
  return db.query(PLAN_CHANGES, [sourceIds, now, ...settings.map((value) => value ?? null), change.catch_up ?? false]);
}

/** Those of the sources that the change would alter. */
export async function findAltered(db: Queryable, request: ManualChange): Promise<string[]> {
  const altered: string[] = [];
  for (const sourceIds of chunksOf(request.sourceIds)) {
    for (const { source_id } of await plan(db, { ...request, sourceIds })) altered.push(source_id);
  }
  return altered;
}

/** Gives how many sources it altered. The caller holds the locks of their packages. */
export async function applyChanges(tx: Transaction, actor: Actor, request: ManualChange): Promise<number> {
  const { now } = request;
  await lockSchedules(tx);
  let count = 0;
  for (const sourceIds of chunksOf(request.sourceIds)) {
    const changes = await plan(tx, { ...request, sourceIds });
    if (changes.length === 0) continue;
    await tx.query(SAVE_CHANGES, [JSON.stringify(changes.map(toRow)), actor.name, now]);
    for (const [package_id, ofPackage] of groupBy(changes, (change) => change.package_id)) {
      await recordAudit(tx, { actor: actor.name, at: now, package_id }, ofPackage.map(toAuditEntry));
      await markPackageChanged(tx, package_id, now);
    }
    count += changes.length;
  }
  return count;
}

function toRow({ source_id, task_id, before, after, next_run_after }: PlannedChange) {
  const isEvent = before.status !== 'draft' && before.schedule_period !== after.schedule_period;
  return {
    source_id,
    task_id,
    ...after,
    next_run_at: next_run_after,
    frequency_event_id: isEvent ? newId('fev') : null,
  };
}

const toAuditEntry = (change: PlannedChange): AuditEntry => ({
  action: actionOf(change),
  source_id: change.source_id,
  before_value: { ...change.before, next_run_at: change.next_run_before },
  after_value: { ...change.after, next_run_at: change.next_run_after },
});

function actionOf({ before, after }: PlannedChange): AuditEntry['action'] {
  if (before.status !== 'paused' && after.status === 'paused') return 'source.pause';
  if (before.status === 'paused' && after.status !== 'paused') return 'source.resume';
  return before.schedule_period === after.schedule_period ? 'source.update' : 'source.change_period';
}

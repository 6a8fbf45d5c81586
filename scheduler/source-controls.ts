import { changePackages } from '../catalog/changes/change-packages.ts';
import { inSteps } from '../catalog/changes/steps.ts';
import { editSourceInDraft } from '../catalog/drafts/edit-source.ts';
import { findCompletingPackages, markDraftChanged, markPackagesCompleted } from '../catalog/packages/package-status.ts';
import { lockForEditing } from '../catalog/packages/read-packages.ts';
import type { CatalogContext } from '../catalog/schedules.ts';
import {
  admits,
  fingerprintOf,
  matchSources,
  refuseIfSelectionChanged,
  type Admitted,
  type SourceRef,
} from '../catalog/sources/match-sources.ts';
import { findSource, sourceNotFound, type SourceKey } from '../catalog/sources/read-sources.ts';
import { markDeleted } from '../catalog/sources/write-sources.ts';
import { groupBy } from '../core/collections.ts';
import {
  MOST_BULK_IDS,
  type BulkChange,
  type BulkResult,
  type ScheduleChange,
} from '../core/contracts/source-controls.ts';
import type { SourceChanges } from '../core/contracts/source-drafts.ts';
import type { Source } from '../core/contracts/sources.ts';
import type { DueSource } from '../core/contracts/tasks.ts';
import { AppError } from '../core/errors.ts';
import type { Actor } from '../core/roles.ts';
import { ONE_OFF, type PolicyStatus, type SourceType } from '../core/vocabulary.ts';
import { onlyRow, type Transaction } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import { recordAudit } from '../people/audit.ts';
import { expireRuns } from './lease-expiry.ts';
import { applyChanges, findAltered } from './manual-changes.ts';
import { changeSchedules, lockSchedules, type SchedulerContext } from './schedule-lock.ts';

interface SourceUpdate {
  /** Takes effect at once. */
  schedule: ScheduleChange;
  /** Go into the draft. */
  fields?: SourceChanges;
  draftRevision?: number | undefined;
}

export function changeSource(
  context: CatalogContext,
  actor: Actor,
  key: SourceKey,
  { schedule, fields = {}, draftRevision }: SourceUpdate,
): Promise<void> {
  return context.db.transaction(async (tx) => {
    const { status } = await lockSource(tx, key, draftRevision);
    if (status === 'completed') {
      throw new AppError('conflict', 'SOURCE_COMPLETED', 'This one-off source is completed, and read-only.');
    }
    if (status === 'draft' && schedule.status) {
      throw new AppError('conflict', 'SOURCE_IS_DRAFT', 'This source is a draft. Publish its package first.');
    }
    await editSourceInDraft(tx, context, actor, key.source_id, fields, draftRevision);
    await applyChanges(tx, actor, { sourceIds: [key.source_id], change: schedule, now: context.clock.now() });
  });
}

/** Takes effect at once, without a draft. Its runs and figures stay with the package. */
export function deleteSource(
  { db, clock, schedules }: CatalogContext,
  actor: Actor,
  key: SourceKey,
  draftRevision?: number,
): Promise<void> {
  return db.transaction(async (tx) => {
    const source = await lockSource(tx, key, draftRevision);
    const { package_id, source_type, source_id } = source;
    const now = clock.now();
    await markDeleted(tx, source_type, [source_id], now);
    await schedules.remove(tx, [source_id], now);
    await markDraftChanged(tx, package_id, now);
    await markPackagesCompleted(tx, [package_id], now);
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, [
      { action: 'source.delete', source_id, before_value: source },
    ]);
  });
}

/** Locks the source against operators and reports, and reads it again under the locks. */
async function lockSource(tx: Transaction, key: SourceKey, draftRevision?: number): Promise<Source> {
  const { package_id } = await findSource(tx, key);
  await lockForEditing(tx, package_id, draftRevision);
  await lockSchedules(tx);
  return findSource(tx, key);
}

const MOST_SOURCES = 200_000;
// On the embedded database, crawlers wait for each statement.
const MATCHES_PER_READ = 5000;

async function findMatches(
  { db, clock }: SchedulerContext,
  { filter = {}, source_ids }: BulkChange,
  admitted: Admitted | undefined,
): Promise<SourceRef[]> {
  const options = { now: clock.now(), among: source_ids, limit: MATCHES_PER_READ };
  const isAdmitted = admits(admitted);
  const matches: SourceRef[] = [];
  for (let page: SourceRef[] = []; ;) {
    page = await matchSources(db, filter, { ...options, after: page.at(-1)?.source_id ?? null });
    if (matches.push(...page.filter(({ source_id }) => isAdmitted(source_id))) > MOST_SOURCES) {
      const message = `More than ${MOST_SOURCES.toLocaleString('en')} sources match. Narrow the filter.`;
      throw new AppError('too_large', 'TOO_MANY_SOURCES', message);
    }
    if (page.length < MATCHES_PER_READ) return matches;
  }
}

/** Changes all the matching sources or none. Those that cannot take the change count only as matched. */
export async function changeInBulk(
  context: CatalogContext,
  actor: Actor,
  request: BulkChange,
  admitted: Admitted | undefined,
): Promise<BulkResult> {
  const { db } = context;
  const { changes: change, dry_run, fingerprint } = request;
  const matches = await findMatches(context, request, admitted);
  const sourceIds = idsOf(matches);
  const packageIds = [...new Set(matches.map((source) => source.package_id))].sort();
  const matched_count = matches.length;
  if (dry_run) {
    const altered = idsOf(await findAltered(db, sourceIds, change));
    const makesOneOffs = change.schedule_period === ONE_OFF;
    return {
      dry_run,
      matched_count,
      changed_count: altered.length,
      source_ids: altered.length <= MOST_BULK_IDS ? altered : null,
      fingerprint: fingerprintOf(altered),
      completing_packages: makesOneOffs ? await findCompletingPackages(db, packageIds, { oneOffIds: altered }) : [],
    };
  }
  return changePackages(context, packageIds, async (db) => {
    const altered = await findAltered(db, sourceIds, change);
    refuseIfSelectionChanged(idsOf(altered), fingerprint);
    const steps = [...groupBy(altered, (source) => source.package_id)].flatMap(([package_id, sources]) =>
      inSteps(idsOf(sources), (rows) => ({ kind: 'change_schedules', package_id, actor: actor.name, change, rows })),
    );
    return { steps, answer: async () => ({ dry_run, matched_count, changed_count: altered.length }) };
  });
}

const idsOf = (sources: { source_id: string }[]): string[] => sources.map(({ source_id }) => source_id);

interface SourceState {
  status: PolicyStatus;
  enabled: boolean;
  /** The lease that is held for it, if any. */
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
    const [source] = await tx.query<SourceState>(sql`
      SELECT policy.status, policy.enabled, lease.run_id, lease.lease_expires_at
      FROM schedule_policy policy
      LEFT JOIN run_lease lease ON lease.task_id = policy.open_task_id AND lease.outcome IS NULL
      WHERE policy.source_type = ${sourceType} AND policy.source_id = ${sourceId} AND policy.status <> 'deleted'`);
    if (!source) throw sourceNotFound({ source_type: sourceType, source_id: sourceId });
    requireRunnable(source, now);
    if (source.run_id) await expireRuns(tx, [source.run_id], now);
    return onlyRow(await makeDue(tx, [{ source_id: sourceId }], { action: 'source.run', actor, now }));
  });
}

/** A source that is already due keeps its position in the queue. The caller holds the schedule lock. */
export async function makeDue(
  tx: Transaction,
  sources: { source_id: string; run_id?: string }[],
  { action, actor, now }: { action: 'source.run' | 'source.retry'; actor: Actor; now: Date },
): Promise<DueSource[]> {
  const rows = await tx.query<
    DueSource & { package_id: string; former_status: PolicyStatus; former_run_at: string | null }
  >(sql`
    UPDATE schedule_policy policy SET
      status = CASE WHEN policy.status = 'error' THEN 'active' ELSE policy.status END,
      next_run_at = least(policy.next_run_at, ${now}),
      leasable_at = least(policy.leasable_at, ${now})
    FROM (
      SELECT source_id, status, next_run_at FROM schedule_policy
      WHERE source_id = ANY (${sources.map(({ source_id }) => source_id)}::text[])
    ) former
    WHERE policy.source_id = former.source_id
    RETURNING policy.package_id, policy.source_id, policy.status, policy.next_run_at,
      former.status AS former_status, former.next_run_at AS former_run_at`);
  const runOf = new Map(sources.map(({ source_id, run_id }) => [source_id, run_id]));
  for (const [package_id, ofPackage] of groupBy(rows, (row) => row.package_id)) {
    const entries = ofPackage.map(({ source_id, status, next_run_at, former_status, former_run_at }) => ({
      action,
      source_id,
      before_value: { run_id: runOf.get(source_id), status: former_status, next_run_at: former_run_at },
      after_value: { run_id: runOf.get(source_id), status, next_run_at },
    }));
    await recordAudit(tx, { actor: actor.name, at: now, package_id }, entries);
  }
  return rows.map(({ source_id, status, next_run_at }) => ({ source_id, status, next_run_at }));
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

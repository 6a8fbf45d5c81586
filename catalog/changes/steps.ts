// The writes that large changes are made of. Each is small, and plain JSON so that it can be stored. A later
// release may have to finish a stored change, so a kind of step keeps its name and its fields.
import type { Clock } from '../../core/clock.ts';
import type { ScheduleChange } from '../../core/contracts/source-controls.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { chunksOf } from '../../infra/batches.ts';
import { recordAudit, type AuditEntry, type AuditScope } from '../../people/audit.ts';
import { concludePublish, publishVersion, recordVersionSources, type Publication } from '../drafts/publish-version.ts';
import { packRows, storeChunks, type StoredRow } from '../imports/uploads.ts';
import { markDraftChanged, settlePackage } from '../packages/package-status.ts';
import { deleteDraft, openDraft } from '../packages/versions.ts';
import type { DraftStart, Heir, VersionTerms } from '../schedules.ts';
import type { SourceList } from '../sources/read-sources.ts';
import {
  addSources,
  markDeleted,
  publishSources,
  stageChanges,
  updateSources,
  type PackageWrite,
  type PendingChange,
  type SourceToAdd,
  type SourceUpdate,
} from '../sources/write-sources.ts';

export type Step = { package_id: string } & (
  | { kind: 'delete'; source_type: SourceType; rows: string[] }
  | { kind: 'add'; source_type: SourceType; rows: SourceToAdd[] }
  | { kind: 'update'; source_type: SourceType; rows: SourceUpdate[] }
  | { kind: 'stage'; source_type: SourceType; rows: PendingChange[] }
  | { kind: 'unschedule'; rows: string[] }
  | { kind: 'pass_on_controls'; rows: Heir[] }
  | { kind: 'record_version'; version_number: number; rows: string[] }
  | { kind: 'publish_version'; publication: Publication }
  | { kind: 'start'; source_type: SourceType; terms: VersionTerms; rows: DraftStart[] }
  | { kind: 'follow'; terms: VersionTerms; rows: string[] }
  | { kind: 'pause'; rows: string[] }
  | { kind: 'resume'; catch_up: boolean; rows: string[] }
  | { kind: 'change_schedules'; actor: string; change: ScheduleChange; rows: string[] }
  | { kind: 'audit'; scope: Omit<AuditScope, 'at'>; rows: AuditEntry[] }
  | { kind: 'store_import_rows'; upload_id: string; stored: StoredRow[] }
  | { kind: 'drop_draft' }
  | { kind: 'settle' }
  | { kind: 'conclude_publish'; actor: string; entry: AuditEntry & { after_value: object } }
);

/** These change published schedules. */
const LIVE_KINDS: Step['kind'][] = ['unschedule', 'follow', 'pause', 'resume', 'change_schedules'];
/** These look at the package's schedules as the change leaves them. */
const CLOSING_KINDS: Step['kind'][] = ['settle', 'conclude_publish'];

const ROWS_PER_STEP = 250;
/** What a step costs besides its rows, as a number of rows. */
const COST_OF_A_STEP = 20;

export const costOf = (step: Step): number => COST_OF_A_STEP + ('rows' in step ? step.rows.length : 0);

export const takesScheduleLock = (step: Step): boolean => LIVE_KINDS.includes(step.kind);

/** For steps that share a transaction: it holds the schedule lock until it ends, so it takes the lock late. */
export function inLockOrder(steps: Step[]): Step[] {
  const rankOf = (step: Step) => (CLOSING_KINDS.includes(step.kind) ? 2 : Number(takesScheduleLock(step)));
  return steps.toSorted((one, other) => rankOf(one) - rankOf(other));
}

/** A step for each portion of the rows. */
export const inSteps = <Row>(all: Row[], stepOf: (rows: Row[]) => Step): Step[] =>
  Array.from(chunksOf(all, ROWS_PER_STEP), stepOf);

export interface SourceChanges {
  deleteIds?: string[];
  additions?: SourceToAdd[];
  /** Overwrite sources in place. */
  updates?: SourceUpdate[];
  /** Wait in the draft, for published sources. */
  pending?: PendingChange[];
}

/** Deletions come first, because another source may take the text of a deleted one. */
export function sourceSteps(
  { package_id, source_type }: SourceList,
  { deleteIds = [], additions = [], updates = [], pending = [] }: SourceChanges,
): Step[] {
  const list = { package_id, source_type };
  return [
    ...inSteps(deleteIds, (rows) => ({ kind: 'unschedule', package_id, rows })),
    ...inSteps(deleteIds, (rows) => ({ kind: 'delete', ...list, rows })),
    ...inSteps(updates, (rows) => ({ kind: 'update', ...list, rows })),
    ...inSteps(pending, (rows) => ({ kind: 'stage', ...list, rows })),
    ...inSteps(additions, (rows) => ({ kind: 'add', ...list, rows })),
  ];
}

export const followSteps = (package_id: string, terms: VersionTerms, sourceIds: string[]): Step[] =>
  inSteps(sourceIds, (rows) => ({ kind: 'follow', package_id, terms, rows }));

export const auditSteps = (scope: Omit<AuditScope, 'at'> & { package_id: string }, entries: AuditEntry[]): Step[] =>
  inSteps(entries, (rows) => ({ kind: 'audit', package_id: scope.package_id, scope, rows }));

/** Overwrites an upload's rows, in the chunks in which they were stored. */
export const rowSteps = (package_id: string, upload_id: string, rows: StoredRow[]): Step[] =>
  Array.from(chunksOf(rows), (stored) => ({ kind: 'store_import_rows', package_id, upload_id, stored }));

export async function applyStep(
  change: Omit<PackageWrite, 'package_id'> & { clock: Clock },
  step: Step,
): Promise<void> {
  const { tx, schedules, clock, now } = change;
  const { package_id } = step;
  switch (step.kind) {
    case 'delete':
      await markDeleted(tx, step.source_type, step.rows, now);
      return markDraftChanged(tx, package_id, now);
    case 'add':
      return addSources({ ...change, package_id, source_type: step.source_type }, step.rows);
    case 'update':
      await updateSources(tx, step.source_type, step.rows);
      return markDraftChanged(tx, package_id, now);
    case 'stage':
      await openDraft(tx, package_id, now);
      await stageChanges(tx, step.source_type, step.rows);
      return markDraftChanged(tx, package_id, now);
    case 'unschedule':
      return schedules.remove(tx, step.rows, now);
    case 'pass_on_controls':
      return schedules.passOnControls(tx, step.rows);
    case 'record_version':
      return recordVersionSources(tx, step, step.rows);
    case 'publish_version':
      return publishVersion(tx, package_id, step.publication, now);
    case 'start': {
      const sourceIds = step.rows.map((draft) => draft.source_id);
      await publishSources(tx, step.source_type, sourceIds);
      return schedules.startDrafts(tx, step.rows, step.terms, now);
    }
    case 'follow':
      return schedules.followVersion(tx, step.rows, step.terms, now);
    case 'pause':
      return schedules.pause(tx, step.rows, now);
    case 'resume':
      return schedules.resume(tx, step.rows, now, { catchUp: step.catch_up });
    case 'change_schedules':
      return schedules.change(tx, step.rows, step.change, { actor: step.actor, clock });
    case 'audit':
      return recordAudit(tx, { ...step.scope, at: now }, step.rows);
    case 'store_import_rows':
      return storeChunks(tx, step.upload_id, await packRows(step.stored));
    case 'drop_draft':
      await deleteDraft(tx, package_id);
      return markDraftChanged(tx, package_id, now);
    case 'settle':
      return settlePackage(tx, package_id, now);
    case 'conclude_publish':
      return concludePublish(tx, { actor: step.actor, package_id, at: now }, step.entry);
  }
}

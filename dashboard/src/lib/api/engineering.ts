import type { Backfill, BackfillDetail, BackfillPreview, BackfillReceipt } from '$core/contracts/backfills';
import type { MigrationStatus } from '$core/contracts/legacy';
import type { RebuildStatus, Verification } from '$core/contracts/maintenance';
import type {
  HeldFilter,
  HeldMessage,
  HeldReport,
  HeldSelection,
  Queue,
  QueueResult,
  QueueSummary,
} from '$core/contracts/queues';
import type { ListedRevision, RevisionsQuery } from '$core/contracts/revisions';
import { call, endpoint, type Page } from './client';
import type { PageQuery } from './paged-list.svelte';

export type QueueAction = 'assign' | 'unassign' | 'retry' | 'dismiss' | 'reopen';

export const heldReports = (queue: Queue, query: HeldFilter & PageQuery) =>
  endpoint<Page<HeldReport>>(`/${queue}-queue`, query);
export const queueSummary = (queue: Queue, filter: HeldFilter) =>
  endpoint<QueueSummary>(`/${queue}-queue/summary`, filter);
export const heldMessageOf = (queue: Queue, id: string) =>
  endpoint<HeldMessage>(`/${queue}-queue/${encodeURIComponent(id)}`);
export const workQueue = (
  queue: Queue,
  action: QueueAction,
  body: HeldSelection & { reason?: string; source_id?: string },
) => call<QueueResult>('POST', `/${queue}-queue:${action}`, { body });

export const backfillList = (query: PageQuery) => endpoint<Page<Backfill>>('/backfills', query);
export const backfillOf = (id: string) => endpoint<BackfillDetail>(`/backfills/${encodeURIComponent(id)}`);
export const previewBackfill = (body: File) =>
  call('POST', endpoint<BackfillPreview>('/backfills', { dry_run: true }), { body });
export const loadBackfill = (body: File, reason: string) =>
  call('POST', endpoint<BackfillReceipt>('/backfills', { reason, file_name: body.name }), { body });
export const undoBackfill = (id: string, reason: string) =>
  call<Backfill>('POST', `${backfillOf(id)}/undo`, { body: { confirm: true, reason } });

export const revisionList = (query: RevisionsQuery) => endpoint<Page<ListedRevision>>('/revisions', query);

export const rebuildStatus = endpoint<RebuildStatus>('/system/rebuild');
export const migrationStatus = endpoint<MigrationStatus>('/migration');
export const verifyFigures = () => call<Verification>('POST', '/system/verify');
export const startRebuild = () => call('POST', rebuildStatus, { body: { confirm: true } });
export const requirePackage = (package_required: boolean) =>
  call('PATCH', migrationStatus, { body: { package_required } });

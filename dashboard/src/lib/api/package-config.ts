import type { NewPackage, Package, PackageChanges } from '$core/contracts/packages';
import type { UserName } from '$core/contracts/people';
import type {
  CompletionQuery,
  DraftDiff,
  DraftSource,
  ForeseenCompletion,
  PackageSettings,
  PublishedVersion,
  VersionSource,
} from '$core/contracts/versions';
import { completionWarnings } from '$lib/messages/package';
import { call, endpoint, type Page } from './client';
import { packageOf } from './packages';
import type { PageQuery } from './paged-list.svelte';

/** The draft's settings, or those in force when there is no draft. */
export const settingsOf = ({ package_id, has_draft, version_number }: Package) =>
  endpoint<PackageSettings>(`${packageOf(package_id)}/${has_draft ? 'draft' : `versions/${version_number}`}`);
export const draftDiffOf = (id: string) => endpoint<DraftDiff>(`${packageOf(id)}/draft/diff`);
export const draftSourcesOf = (id: string, query: PageQuery) =>
  endpoint<Page<DraftSource>>(`${packageOf(id)}/draft/sources`, query);
export const versionsOf = (id: string, query: PageQuery) =>
  endpoint<Page<PublishedVersion>>(`${packageOf(id)}/versions`, query);
export const versionOf = (id: string, number: number) =>
  endpoint<PublishedVersion>(`${packageOf(id)}/versions/${number}`);
export const versionSourcesOf = (id: string, number: number, query: PageQuery) =>
  endpoint<Page<VersionSource>>(`${versionOf(id, number)}/sources`, query);
export const userNames = () => endpoint<Page<UserName>>('/user-names', { page_size: 1000 });
export const unpublishedPackages = (query: PageQuery) =>
  endpoint<Page<Package>>('/strategy-packages', { ...query, status: 'draft' });

const change = <Answer>(method: 'POST' | 'PATCH' | 'DELETE', path: string, body?: unknown): Promise<Answer> =>
  call<Answer>(method, path, { body });
const confirmed = (id: string, action: string, body: object = {}) =>
  change('POST', `${packageOf(id)}/${action}`, { confirm: true, ...body });

export const createPackage = (body: NewPackage) => change<Package>('POST', '/strategy-packages', body);
export const editPackage = (id: string, body: PackageChanges) => change('PATCH', packageOf(id), body);
export const publishPackage = (id: string, draft_revision: number) => confirmed(id, 'publish', { draft_revision });
export const discardDraft = (id: string, draft_revision: number) => confirmed(id, 'draft/discard', { draft_revision });
export const restoreVersion = (id: string, number: number, draft_revision: number) =>
  confirmed(id, `versions/${number}/restore`, { draft_revision });
export const pausePackage = (id: string) => confirmed(id, 'pause');
export const resumePackage = (id: string, catch_up: boolean) => confirmed(id, 'resume', { catch_up });
export const reopenPackage = (id: string) => confirmed(id, 'reopen');
export const deletePackage = (id: string) => change('DELETE', `${packageOf(id)}?confirm=true`);

/** What the question before a change must add if the change would complete the package. */
export async function completionWarning(id: string, change: CompletionQuery): Promise<string | null> {
  const { completion } = await call('GET', endpoint<ForeseenCompletion>(`${packageOf(id)}/completion`, change));
  return completion && completionWarnings[completion]();
}

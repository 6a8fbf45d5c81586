// One action on many packages. Each package is changed on its own, so a refusal stops no other and nobody waits for all.
import type {
  BulkActionRequest,
  BulkPreviewRequest,
  PackageOutcome,
  PackagePreview,
} from '../../core/contracts/package-actions.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import type { PackageAction } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { impatientCaller } from '../../infra/postgres/locks.ts';
import { takeTurns } from '../../infra/turns.ts';
import { letRepeatedReadsEnd } from '../changes/long-changes.ts';
import { publishPackage, requireDraftToPublish } from '../drafts/publish.ts';
import { diffDraft } from '../drafts/read-draft.ts';
import type { CatalogContext } from '../schedules.ts';
import { pausePackage, refuseUnlessPaused, refuseUnlessScheduled, resumePackage } from './lifecycle.ts';
import { foreseeCompletion } from './package-status.ts';
import { refuseIfCompleted, requirePackage } from './read-packages.ts';

function refusalOf(error: unknown): PackageOutcome['refusal'] {
  if (error instanceof AppError && error.kind !== 'unavailable') return { code: error.code, message: error.message };
  throw error;
}

/** In the order given. A package that is named twice counts once. */
async function forEachPackage<Item extends { package_id: string }, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const nextTurn = takeTurns(impatientCaller()?.left);
  const results = new Map<string, Result>();
  for (const item of items) {
    await nextTurn();
    if (!results.has(item.package_id)) results.set(item.package_id, await work(item));
  }
  return [...results.values()];
}

export const previewAction = (db: Queryable, { action, package_ids }: BulkPreviewRequest): Promise<PackagePreview[]> =>
  forEachPackage(
    package_ids.map((package_id) => ({ package_id })),
    ({ package_id }) => previewOne(db, action, package_id),
  );

async function previewOne(db: Queryable, action: PackageAction, package_id: string): Promise<PackagePreview> {
  const preview: PackagePreview = { package_id, name: null, status: null, refusal: null, diff: null, completion: null };
  try {
    const pack = await requirePackage(db, package_id);
    preview.name = pack.name;
    preview.status = pack.status;
    refuseIfCompleted(pack);
    if (action === 'pause') refuseUnlessScheduled(pack.status);
    if (action === 'resume') refuseUnlessPaused(pack.status);
    if (action !== 'publish') return preview;

    await requireDraftToPublish(db, package_id);
    const diff = await diffDraft(db, package_id);
    const [failure] = diff.failures;
    if (failure) return { ...preview, diff, refusal: { code: failure.code, message: failure.reason } };
    return { ...preview, diff, completion: await foreseeCompletion(db, package_id, { draft: 'published' }) };
  } catch (error) {
    return { ...preview, refusal: refusalOf(error) };
  }
}

export function actOnPackages(
  context: CatalogContext,
  actor: Actor,
  request: BulkActionRequest,
): Promise<PackageOutcome[]> {
  function act(package_id: string, revision: number | undefined) {
    if (request.action === 'publish') return publishPackage(context, actor, package_id, revision);
    if (request.action === 'pause') return pausePackage(context, actor, package_id);
    return resumePackage(context, actor, package_id, request);
  }
  const packages: { package_id: string; draft_revision?: number }[] = request.packages;
  return forEachPackage(packages, async ({ package_id, draft_revision }) => {
    await letRepeatedReadsEnd(context.clock);
    return { package_id, refusal: await act(package_id, draft_revision).then(() => null, refusalOf) };
  });
}

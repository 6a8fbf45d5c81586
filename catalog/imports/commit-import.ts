import { toBusinessTime } from '../../core/calendar.ts';
import { groupBy } from '../../core/collections.ts';
import type { ImportCommit, WorkbookResult } from '../../core/contracts/imports.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import type { Actor } from '../../core/roles.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { changePackages, type Plan } from '../changes/change-packages.ts';
import { rowSteps, type Step } from '../changes/steps.ts';
import { insertPackages } from '../packages/edit-package.ts';
import { nameKeysOf, refuseIfCompleted, requirePackage, type PackageRow } from '../packages/read-packages.ts';
import type { CatalogContext } from '../schedules.ts';
import {
  batchNotFound,
  findBatch,
  findBatchOfKey,
  holdBatch,
  lockWorkbooks,
  markCommitted,
  rememberKey,
  type Batch,
  type BatchCounts,
  type BatchList,
  type BatchScope,
} from './batches.ts';
import { planImportedList, type Commit } from './list-steps.ts';
import type { ImportedList } from './place-rows.ts';
import { countDrafted, countRows } from './plan-changes.ts';
import { errorsUrlOf, packageKeyOf, resultOf } from './results.ts';
import { readRows, type StoredRow } from './uploads.ts';
import { knownPackages } from './validate-import.ts';

/** Another request committed the batch, or used its key, while this one was planning. */
class Overtaken extends Error {}

/** Applies a validated batch, wholly or not at all, and only once. */
export async function commitImport(
  context: CatalogContext,
  actor: Actor,
  scope: BatchScope,
  { batch_id, idempotency_key: key = batch_id }: ImportCommit,
): Promise<WorkbookResult> {
  async function readBatch(db: Queryable): Promise<Batch> {
    const batch = await findBatch(db, batch_id);
    if (batch?.package_id !== scope.package_id || batch.source_type !== scope.source_type)
      throw batchNotFound(batch_id);
    return batch;
  }

  if (scope.package_id !== null) await requirePackage(context.db, scope.package_id);
  const packageIds = packagesToLock(await readBatch(context.db));
  try {
    return await changePackages(context, packageIds, async (db, packs, now) => {
      const commit = { actor, key, batch: await readBatch(db) };
      const replay = await planReplay(db, commit);
      if (replay) return replay;
      packs.forEach(scope.package_id === null ? refuseByNameIfCompleted : refuseIfCompleted);
      refuseIfErrors(commit.batch);
      return planCommit(db, commit, now);
    });
  } catch (error) {
    if (!(error instanceof Overtaken)) throw error;
    return commitImport(context, actor, scope, { batch_id, idempotency_key: key });
  }
}

/** A workbook that was committed gives its result again, even if one of its packages has been deleted since. */
function packagesToLock({ package_id, validated_counts, committed_counts }: Batch): string[] {
  if (package_id !== null) return [package_id];
  return committed_counts ? [] : (validated_counts.lists ?? []).flatMap((list) => list.package_id ?? []);
}

async function planReplay(db: Queryable, commit: Commit): Promise<Plan<WorkbookResult> | undefined> {
  const { batch, key } = commit;
  const replay = (done: Batch, counts: BatchCounts): Plan<WorkbookResult> => ({
    steps: [],
    answer: (reader) => resultOf(reader, done, counts, done.committed_at),
  });
  const ofKey = await findBatchOfKey(db, batch, key);
  if (ofKey?.committed_counts) return replay(ofKey, ofKey.committed_counts);
  if (!batch.committed_counts) return undefined;
  return { ...replay(batch, batch.committed_counts), begin: (tx) => takeKey(tx, commit) };
}

/** A workbook may have no package to lock, so what was read while planning is checked again under a lock of its own. */
async function takeKey(tx: Transaction, { batch, key }: Commit): Promise<void> {
  if (batch.package_id === null) await lockWorkbooks(tx);
  const held = await holdBatch(tx, batch.batch_id);
  if (!held) throw batchNotFound(batch.batch_id);
  const ofKey = await findBatchOfKey(tx, batch, key);
  if (!batch.committed_at && (held.committed_at ?? ofKey?.committed_at)) throw new Overtaken();
  await rememberKey(tx, batch, key);
}

function refuseByNameIfCompleted({ package_id, name, status }: PackageRow): void {
  if (status !== 'completed') return;
  const message = `The package ${name} is completed, and read-only. Reopen it first.`;
  throw new AppError('conflict', 'PACKAGE_COMPLETED', message, { package_id, package_name: name });
}

function refuseIfErrors(batch: Batch): void {
  const { error_rows } = batch.validated_counts;
  if (error_rows === 0) return;
  const message = `The file has errors in ${error_rows} of its rows. Correct them and validate it again.`;
  throw new AppError('conflict', 'IMPORT_HAS_ERRORS', message, { error_rows, errors_url: errorsUrlOf(batch) });
}

type NamedList = ImportedList & { package_id: string };

/** Gives each new package its id. */
function listsOf({ package_id, source_type, validated_counts: { lists = [] } }: Batch): NamedList[] {
  if (package_id !== null && source_type !== null) return [{ package_id, source_type, name: '' }];
  const ids = new Map(lists.map((list) => [packageKeyOf(list), list.package_id ?? newId('pkg')]));
  return lists.map((list) => ({ ...list, package_id: ids.get(packageKeyOf(list)) ?? '' }));
}

async function planCommit(db: Queryable, commit: Commit, now: Date): Promise<Plan<WorkbookResult>> {
  const { actor, batch, key } = commit;
  const lists = listsOf(batch);
  const rowsByList = groupBy(await readRows(db, batch.upload_id), (row) => row.list ?? 0);
  const plans: { list: NamedList; rows: StoredRow[]; steps: Step[] }[] = [];
  for (const [index, list] of lists.entries()) {
    plans.push({ list, ...(await planImportedList(db, commit, list, rowsByList.get(index) ?? [])) });
  }
  const rows = plans.flatMap((plan) => plan.rows).sort((a, b) => a.row_number - b.row_number);
  const counts: BatchCounts = countRows(rows);
  if (batch.package_id === null) {
    counts.lists = plans.map((plan): BatchList => ({
      ...plan.list,
      ...countRows(plan.rows),
      draft_rows: countDrafted(plan.rows),
    }));
  }
  const packages = [...new Map(lists.map((list) => [list.package_id, list])).values()];
  return {
    async begin(tx) {
      await takeKey(tx, commit);
      await createPackages(tx, actor, packages, now);
      await markCommitted(tx, batch, { counts, actor: actor.name, key, at: now });
    },
    steps: [
      ...rowSteps(lists[0]?.package_id ?? '', batch.upload_id, rows),
      ...plans.flatMap((plan) => plan.steps),
      ...packages.map(({ package_id }): Step => ({ kind: 'settle', package_id })),
    ],
    answer: (reader) => resultOf(reader, batch, counts, toBusinessTime(now)),
  };
}

async function createPackages(tx: Transaction, actor: Actor, packages: NamedList[], now: Date): Promise<void> {
  const requests = packages.flatMap(({ package_id, name, creation }) =>
    creation ? { package_id, name, ...creation } : [],
  );
  if (requests.length === 0) return;
  const taken = new Set((await knownPackages(tx)).flatMap(nameKeysOf));
  const late = requests.find(({ name }) => taken.has(queryKeyOf(name)));
  if (late) {
    const message = `A package named ${late.name} was made after the file was checked. Nothing was imported: validate it again.`;
    throw new AppError('conflict', 'IMPORT_OUTDATED', message, { package_name: late.name });
  }
  await insertPackages(tx, now, actor, requests);
}

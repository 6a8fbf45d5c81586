import { toBusinessTime } from '../../core/calendar.ts';
import type { ImportCommit, ImportResult } from '../../core/contracts/imports.ts';
import type { Source } from '../../core/contracts/sources.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { chunksOf, forEachInTurns } from '../../infra/batches.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import type { AuditEntry } from '../../people/audit.ts';
import { changePackages, type Plan } from '../changes/change-packages.ts';
import { auditSteps, rowSteps, sourceSteps } from '../changes/steps.ts';
import { refuseIfCompleted } from '../packages/read-packages.ts';
import type { CatalogContext } from '../schedules.ts';
import { existingSources, getSources, type SourceList } from '../sources/read-sources.ts';
import { newSourceId, type SourceToAdd } from '../sources/write-sources.ts';
import {
  batchNotFound,
  findBatch,
  findBatchOfKey,
  holdBatch,
  markCommitted,
  rememberKey,
  rowKeyOf,
  type Batch,
  type BatchCounts,
} from './batches.ts';
import { countRows, planChanges, type PlannedRow } from './parse-rows.ts';
import { errorsUrlOf, resultOf } from './results.ts';
import { readRows } from './uploads.ts';

const SOURCES_PER_READ = 500;

type AppliedRow = PlannedRow & { source_id: string };

/** Applies a validated batch, wholly or not at all, and only once. */
export function commitImport(
  context: CatalogContext,
  actor: Actor,
  list: SourceList,
  { batch_id, idempotency_key = batch_id }: ImportCommit,
): Promise<ImportResult> {
  const { package_id, source_type } = list;
  return changePackages(context, [package_id], async (db, packs, now): Promise<Plan<ImportResult>> => {
    const batch = await findBatch(db, batch_id);
    if (batch?.package_id !== package_id || batch.source_type !== source_type) throw batchNotFound(batch_id);
    const takeKey = async (tx: Transaction) => {
      if (!(await holdBatch(tx, batch_id))) throw batchNotFound(batch_id);
      await rememberKey(tx, batch, idempotency_key);
    };
    const replay = (done: Batch, counts: BatchCounts): Plan<ImportResult> => ({
      steps: [],
      answer: (reader) => resultOf(reader, done, counts, done.committed_at),
    });

    const ofKey = await findBatchOfKey(db, batch, idempotency_key);
    if (ofKey?.committed_counts) return replay(ofKey, ofKey.committed_counts);
    if (batch.committed_counts) return { ...replay(batch, batch.committed_counts), begin: takeKey };
    packs.forEach(refuseIfCompleted);
    refuseIfErrors(batch);

    // Planned again: the package may have changed since the validation.
    const rows = await readRows(db, batch.upload_id);
    const changes = rows.flatMap(({ row_number, change }) => (change ? [{ row_number, change }] : []));
    const planned = await withSourceIds(planChanges(changes, await existingSources(db, list)), source_type);
    const counts = countRows(planned, 0);
    const { entries, ...writes } = await planWrites(db, list, planned, idempotency_key);
    return {
      async begin(tx) {
        await takeKey(tx);
        await markCommitted(tx, batch, { counts, actor: actor.name, key: idempotency_key, at: now });
      },
      steps: [
        ...rowSteps(package_id, batch.upload_id, planned),
        ...sourceSteps(list, writes),
        ...auditSteps({ actor: actor.name, package_id, batch_id, file_sha256: batch.file_sha256 }, [
          { action: 'import.commit', idempotency_key, after_value: { source_type, ...counts } },
          ...entries,
        ]),
        { kind: 'settle', package_id },
      ],
      answer: (reader) => resultOf(reader, batch, counts, toBusinessTime(now)),
    };
  });
}

function refuseIfErrors(batch: Batch): void {
  const { error_rows } = batch.validated_counts;
  if (error_rows === 0) return;
  const message = `The file has errors in ${error_rows} of its rows. Correct them and validate it again.`;
  throw new AppError('conflict', 'IMPORT_HAS_ERRORS', message, { error_rows, errors_url: errorsUrlOf(batch) });
}

/** Gives each new source its id, which the rows that repeat it share. */
async function withSourceIds(rows: PlannedRow[], sourceType: SourceType): Promise<AppliedRow[]> {
  const byNumber = new Map<number | undefined, AppliedRow>();
  await forEachInTurns(rows, (row) => {
    const source_id = row.source_id ?? byNumber.get(row.duplicate_of_row)?.source_id ?? newSourceId(sourceType);
    byNumber.set(row.row_number, Object.assign(row, { source_id }));
  });
  return [...byNumber.values()];
}

/** What the rows write, with an audit entry for each. */
async function planWrites(db: Queryable, list: SourceList, rows: AppliedRow[], batchKey: string) {
  const deleteIds = rows.flatMap(({ change, outcome }) =>
    change.action === 'delete' && outcome === 'valid' ? [change.source_id] : [],
  );
  const deleted = new Map<string, Source>();
  for (const ids of chunksOf(deleteIds, SOURCES_PER_READ)) {
    for (const source of await getSources(db, list, ids)) deleted.set(source.source_id, source);
  }

  const additions: SourceToAdd[] = [];
  const entries: AuditEntry[] = [];
  await forEachInTurns(rows, ({ row_number, change, outcome, source_id }) => {
    const idempotency_key = rowKeyOf(batchKey, row_number);
    const row = { row_number, idempotency_key, source_id };
    if (outcome === 'duplicate') {
      entries.push({ ...row, action: 'import.skip_duplicate' });
    } else if (change.action === 'delete') {
      entries.push({ ...row, action: 'source.delete', before_value: deleted.get(source_id) });
    } else {
      additions.push({ ...change.source, source_id, idempotency_key });
      entries.push({ ...row, action: 'source.create', after_value: change.source });
    }
  });
  return { deleteIds, additions, entries };
}

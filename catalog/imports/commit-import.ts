import { toBusinessTime } from '../../core/calendar.ts';
import type { ImportCommit, ImportResult } from '../../core/contracts/imports.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { recordAudit, type AuditEntry } from '../../people/audit.ts';
import { markPackagesCompleted } from '../packages/package-status.ts';
import { lockPackage, refuseIfCompleted } from '../packages/read-packages.ts';
import type { CatalogContext } from '../schedules.ts';
import { existingSources, type SourceList } from '../sources/read-sources.ts';
import {
  addSources,
  deleteSources,
  newSourceId,
  type SourceToAdd,
  type SourceWrite,
} from '../sources/write-sources.ts';
import {
  batchNotFound,
  findBatchOfKey,
  holdBatch,
  markCommitted,
  rememberKey,
  rowKeyOf,
  type Batch,
} from './batches.ts';
import { countRows, planChanges, type PlannedRow } from './parse-rows.ts';
import { errorsUrlOf, resultOf } from './results.ts';
import { packRows, readRows, storeChunks } from './uploads.ts';

type AppliedRow = PlannedRow & { source_id: string };

/** Applies a validated batch, wholly or not at all, and only once. */
export function commitImport(
  { db, clock, schedules }: CatalogContext,
  actor: Actor,
  list: SourceList,
  { batch_id, idempotency_key = batch_id }: ImportCommit,
): Promise<ImportResult> {
  const { package_id, source_type } = list;
  return db.transaction(async (tx) => {
    const pack = await lockPackage(tx, package_id);
    const batch = await holdBatch(tx, batch_id);
    if (batch?.package_id !== package_id || batch.source_type !== source_type) throw batchNotFound(batch_id);

    const ofKey = await findBatchOfKey(tx, batch, idempotency_key);
    if (ofKey?.committed_counts) return resultOf(tx, ofKey, ofKey.committed_counts, ofKey.committed_at);
    await rememberKey(tx, batch, idempotency_key);
    if (batch.committed_counts) return resultOf(tx, batch, batch.committed_counts, batch.committed_at);
    refuseIfCompleted(pack);
    refuseIfErrors(batch);

    // Planned again: the package may have changed since the validation.
    const rows = await readRows(tx, batch.upload_id);
    const changes = rows.flatMap(({ row_number, change }) => (change ? [{ row_number, change }] : []));
    const planned = planChanges(changes, await existingSources(tx, list));
    const counts = countRows(planned, 0);
    const now = clock.now();
    assignSourceIds(planned, source_type);
    await storeChunks(tx, batch.upload_id, await packRows(planned));
    const rowEntries = await applyRows({ ...list, tx, schedules, now }, planned, idempotency_key);
    await markPackagesCompleted(tx, [package_id], now);
    await markCommitted(tx, batch, { counts, actor: actor.name, key: idempotency_key, at: now });
    await recordAudit(tx, { actor: actor.name, at: now, package_id, batch_id, file_sha256: batch.file_sha256 }, [
      { action: 'import.commit', idempotency_key, after_value: { source_type, ...counts } },
      ...rowEntries,
    ]);
    return resultOf(tx, batch, counts, toBusinessTime(now));
  });
}

function refuseIfErrors(batch: Batch): void {
  const { error_rows } = batch.validated_counts;
  if (error_rows === 0) return;
  const message = `The file has errors in ${error_rows} of its rows. Correct them and validate it again.`;
  throw new AppError('conflict', 'IMPORT_HAS_ERRORS', message, { error_rows, errors_url: errorsUrlOf(batch) });
}

/** Gives each new source its id, which the rows that repeat it share. */
function assignSourceIds(rows: PlannedRow[], sourceType: SourceType): asserts rows is AppliedRow[] {
  const idByRow = new Map<number | undefined, string>();
  for (const row of rows) {
    row.source_id ??= idByRow.get(row.duplicate_of_row) ?? newSourceId(sourceType);
    idByRow.set(row.row_number, row.source_id);
  }
}

/** Gives what happened to each row. */
async function applyRows(write: SourceWrite, rows: AppliedRow[], batchKey: string): Promise<AuditEntry[]> {
  const idsToDelete = rows.flatMap(({ change, outcome }) =>
    change.action === 'delete' && outcome === 'valid' ? [change.source_id] : [],
  );
  const deleted = new Map((await deleteSources(write, idsToDelete)).map((source) => [source.source_id, source]));

  const toAdd: SourceToAdd[] = [];
  const entries: AuditEntry[] = [];
  for (const { row_number, change, outcome, source_id } of rows) {
    const idempotency_key = rowKeyOf(batchKey, row_number);
    const row = { row_number, idempotency_key, source_id };
    if (outcome === 'duplicate') {
      entries.push({ ...row, action: 'import.skip_duplicate' });
    } else if (change.action === 'delete') {
      entries.push({ ...row, action: 'source.delete', before_value: deleted.get(source_id) });
    } else {
      toAdd.push({ ...change.source, source_id, idempotency_key });
      entries.push({ ...row, action: 'source.create', after_value: change.source });
    }
  }
  await addSources(write, toAdd);
  return entries;
}

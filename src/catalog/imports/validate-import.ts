import { createHash } from 'node:crypto';
import type { ImportResult, ImportUploadFields } from '../../core/contracts/imports.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import type { Queryable } from '../../storage/database.ts';
import { lockPackage, refuseIfCompleted, requirePackage } from '../packages/require-package.ts';
import type { CatalogContext } from '../schedules.ts';
import { existingSources, type ExistingSource, type SourceList } from '../sources/read-sources.ts';
import {
  batchIdTaken,
  findBatch,
  findBatchOfKey,
  isSameFile,
  rememberKey,
  storeBatch,
  type Batch,
  type FileIdentity,
} from './batches.ts';
import { parseRows, type ChangeRow, type ImportTarget, type ParsedFile } from './parse-rows.ts';
import { countRows, planChanges } from './plan-changes.ts';
import { readGrid } from './read-grid.ts';
import { validationResultOf } from './results.ts';
import { cellError } from './row-reader.ts';

export interface Upload extends ImportUploadFields {
  file_name: string;
  bytes: Uint8Array;
}

/** Checks every row and keeps the file as a batch to commit. The package does not change. */
export async function validateImport(
  { db, clock }: CatalogContext,
  actor: Actor,
  list: SourceList,
  upload: Upload,
): Promise<ImportResult> {
  // Read before the transaction, so that a large file holds no lock meanwhile.
  const target = await targetOf(db, list);
  const parsed = parseRows(readGrid(upload.bytes), target);
  const file = { ...list, file_sha256: createHash('sha256').update(upload.bytes).digest('hex') };

  return db.transaction(async (tx) => {
    const pack = await lockPackage(tx, list.package_id);
    let batch = await findReplayed(tx, file, upload);
    if (!batch) {
      refuseIfCompleted(pack);
      const existing = await existingSources(tx, list);
      const { header, changes, errorRows } = refuseUnknownSources(parsed, existing, list);
      const planned = planChanges(changes, existing);
      batch = {
        ...file,
        batch_id: upload.batch_id ?? newId('imp'),
        validated_counts: countRows(planned, errorRows.length),
        committed_counts: null,
        committed_at: null,
      };
      const rows = [...planned, ...errorRows.map((row) => ({ ...row, outcome: 'error' as const }))];
      await storeBatch(tx, batch, { file_name: upload.file_name, header, actor: actor.name, at: clock.now() }, rows);
    }
    if (upload.idempotency_key) await rememberKey(tx, batch, upload.idempotency_key);
    return validationResultOf(tx, batch);
  });
}

async function targetOf(db: Queryable, list: SourceList): Promise<ImportTarget> {
  const { name } = await requirePackage(db, list.package_id);
  const namesakes = await db.query('SELECT 1 FROM strategy_package WHERE name = $1 AND deleted_at IS NULL', [name]);
  return { ...list, package_name: name, is_name_shared: namesakes.length > 1 };
}

async function findReplayed(db: Queryable, file: FileIdentity, upload: Upload): Promise<Batch | undefined> {
  const ofKey = upload.idempotency_key ? await findBatchOfKey(db, file, upload.idempotency_key) : undefined;
  if (ofKey || !upload.batch_id) return ofKey;
  const batch = await findBatch(db, upload.batch_id);
  if (batch && !isSameFile(batch, file)) throw batchIdTaken(batch.batch_id);
  return batch;
}

/** A row may delete only a source of the list that it is imported into. */
function refuseUnknownSources(parsed: ParsedFile, existing: ExistingSource[], list: SourceList): ParsedFile {
  const known = new Set(existing.map((source) => source.source_id));
  const reason = `This package has no ${list.source_type} with this id`;
  const changes: ChangeRow[] = [];
  const errorRows = [...parsed.errorRows];
  for (const row of parsed.changes) {
    const { row_number, change, cells = [] } = row;
    if (change.action === 'add' || known.has(change.source_id)) changes.push(row);
    else
      errorRows.push({
        row_number,
        cells,
        errors: [cellError('source_id', change.source_id, 'UNKNOWN_SOURCE', reason)],
      });
  }
  return { ...parsed, changes, errorRows };
}

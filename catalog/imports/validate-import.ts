import { subtle } from 'node:crypto';
import type { ImportUploadFields, ImportValidation, WorkbookValidation } from '../../core/contracts/imports.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { lockPackage, readPackageNames, refuseIfCompleted, requirePackage } from '../packages/read-packages.ts';
import type { CatalogContext } from '../schedules.ts';
import {
  batchIdTaken,
  lockWorkbooks,
  findBatch,
  findBatchOfKey,
  isSameFile,
  rememberKey,
  storeBatch,
  type Batch,
  type BatchScope,
  type FileIdentity,
} from './batches.ts';
import type { FileCheck } from './check-file.ts';
import { checkInThread } from './check-pool.ts';
import { readExistingPages } from './existing.ts';
import type { KnownPackage } from './place-rows.ts';
import { validationResultOf } from './results.ts';
import { purgeUploads, storeUpload } from './uploads.ts';

export interface Upload extends ImportUploadFields {
  file_name: string;
  bytes: Uint8Array;
}

/** Checks every row and keeps the file as a batch to commit. No package changes. */
export async function validateImport(
  { db, clock }: CatalogContext,
  actor: Actor,
  scope: BatchScope,
  upload: Upload,
): Promise<ImportValidation & WorkbookValidation> {
  const { package_id } = scope;
  const pack = package_id === null ? undefined : await requirePackage(db, package_id);
  const { bytes, file_name, sheet = null, encoding = null, idempotency_key } = upload;
  const { update_existing = false, create_packages = false } = upload;
  const file_sha256 = Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex');
  const file = { ...scope, sheet, given_encoding: encoding, file_sha256, update_existing, create_packages };
  await purgeUploads(db, clock.now());

  const replayed = await findReplayed(db, file, upload);
  if (replayed) {
    if (idempotency_key) await rememberKey(db, replayed, idempotency_key);
    return validationResultOf(db, replayed);
  }
  if (pack) refuseIfCompleted(pack);

  // No lock is held meanwhile: the commit looks for duplicates again.
  const target = await targetOf(db, file, pack?.name);
  const checked = await checkInThread({ bytes, sheet, encoding, target, update_existing }, async (lists) => {
    const pages: string[][] = [];
    for (const list of lists) pages.push(await readExistingPages(db, list, update_existing));
    return pages;
  });
  const upload_id = await storeUpload(db, checked, clock.now());

  const stored = await db.transaction(async (tx) => {
    await (package_id === null ? lockWorkbooks(tx) : lockPackage(tx, package_id));
    // The same upload may have been sent twice at once.
    let batch = await findReplayed(tx, file, upload);
    if (!batch) {
      batch = {
        ...file,
        upload_id,
        batch_id: upload.batch_id ?? newId('imp'),
        sheets: checked.sheets,
        reading: checked.reading,
        validated_counts: checked.counts,
        committed_counts: null,
        committed_key: null,
        committed_at: null,
      };
      await storeBatch(tx, batch, { file_name, header: checked.header, actor: actor.name, at: clock.now() });
    }
    if (idempotency_key) await rememberKey(tx, batch, idempotency_key);
    return batch;
  });
  return validationResultOf(db, stored);
}

async function targetOf(db: Queryable, file: FileIdentity, name = ''): Promise<FileCheck['target']> {
  const { package_id, source_type, create_packages } = file;
  if (package_id === null || source_type === null) return { packages: await knownPackages(db), create_packages };
  const namesakes = await db.query(sql`SELECT 1 FROM strategy_package WHERE name = ${name} AND deleted_at IS NULL`);
  return { package_id, source_type, package_name: name, is_name_shared: namesakes.length > 1 };
}

/** Without the samples: real rows must not land in one that happens to have their package's name. */
export const knownPackages = async (db: Queryable): Promise<KnownPackage[]> =>
  (await readPackageNames(db)).filter((pack) => !pack.is_sample);

async function findReplayed(db: Queryable, file: FileIdentity, upload: Upload): Promise<Batch | undefined> {
  const ofKey = upload.idempotency_key ? await findBatchOfKey(db, file, upload.idempotency_key) : undefined;
  if (ofKey || !upload.batch_id) return ofKey;
  const batch = await findBatch(db, upload.batch_id);
  if (batch && !isSameFile(batch, file)) throw batchIdTaken(batch.batch_id);
  return batch;
}

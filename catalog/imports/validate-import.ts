import { subtle } from 'node:crypto';
import type { ImportUploadFields, ImportValidation } from '../../core/contracts/imports.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { lockPackage, refuseIfCompleted, requirePackage } from '../packages/read-packages.ts';
import type { CatalogContext } from '../schedules.ts';
import type { SourceList } from '../sources/read-sources.ts';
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
import { checkInThread } from './check-pool.ts';
import type { ImportTarget } from './parse-rows.ts';
import { validationResultOf } from './results.ts';
import { purgeUploads, storeUpload } from './uploads.ts';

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
): Promise<ImportValidation> {
  const pack = await requirePackage(db, list.package_id);
  const { bytes, file_name, sheet = null, encoding = null, idempotency_key } = upload;
  const file_sha256 = Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex');
  const file = { ...list, sheet, given_encoding: encoding, file_sha256 };
  await purgeUploads(db, clock.now());

  const replayed = await findReplayed(db, file, upload);
  if (replayed) {
    if (idempotency_key) await rememberKey(db, replayed, idempotency_key);
    return validationResultOf(db, replayed);
  }
  refuseIfCompleted(pack);

  // No lock is held meanwhile: the commit looks for duplicates again.
  const target = await targetOf(db, list, pack.name);
  const existingPages = await readExistingPages(db, list);
  const checked = await checkInThread({ bytes, sheet, encoding, target, existingPages });
  const upload_id = await storeUpload(db, checked, clock.now());

  const stored = await db.transaction(async (tx) => {
    await lockPackage(tx, list.package_id);
    // The same upload may have been sent twice at once.
    let batch = await findReplayed(tx, file, upload);
    if (!batch) {
      batch = {
        ...file,
        upload_id,
        batch_id: upload.batch_id ?? newId('imp'),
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

async function targetOf(db: Queryable, list: SourceList, name: string): Promise<ImportTarget> {
  const namesakes = await db.query(sql`SELECT 1 FROM strategy_package WHERE name = ${name} AND deleted_at IS NULL`);
  return { ...list, package_name: name, is_name_shared: namesakes.length > 1 };
}

async function findReplayed(db: Queryable, file: FileIdentity, upload: Upload): Promise<Batch | undefined> {
  const ofKey = upload.idempotency_key ? await findBatchOfKey(db, file, upload.idempotency_key) : undefined;
  if (ofKey || !upload.batch_id) return ofKey;
  const batch = await findBatch(db, upload.batch_id);
  if (batch && !isSameFile(batch, file)) throw batchIdTaken(batch.batch_id);
  return batch;
}

async function readExistingPages(db: Queryable, { package_id, source_type }: SourceList): Promise<string[]> {
  const pages: string[] = [];
  for (let after = ''; ;) {
    const [page] = await db.query<{ last_id: string; sources: string }>(sql`
      SELECT max(source_id) AS last_id, json_agg(page)::text AS sources
      FROM (
        SELECT source_id, platform, source_key FROM source
        WHERE package_id = ${package_id} AND source_type = ${source_type} AND deleted_at IS NULL
          AND source_id > ${after}
        ORDER BY source_id
        LIMIT 10000
      ) AS page
      HAVING count(*) > 0
    `);
    if (!page) return pages;
    pages.push(page.sources);
    after = page.last_id;
  }
}

import { z } from 'zod';
import type { Backfill, BackfillDetail, BackfillListQuery } from '../../core/contracts/backfills.ts';
import { AppError } from '../../core/errors.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import type { Stores } from '../../infra/stores.ts';
import { daysOfBatch } from '../../warehouse/write/undo-batch.ts';

const SELECT_BATCHES = `
  SELECT b.*,
    (SELECT count(*) FROM held_report h WHERE h.batch_ids @> ARRAY[b.batch_id] AND h.status = 'open') AS held_count,
    (SELECT count(DISTINCT (package_id, business_day)) FROM day_revision r
     WHERE r.batch_id = b.batch_id AND cause != 'undo') AS revised_day_count
  FROM backfill_batch b`;

/** Requests that add to a batch and its undo take turns, so that nothing joins the log behind an undo. */
export const withBatch = <Result>({ db }: Pick<Stores, 'db'>, batchId: string, work: () => Promise<Result>) =>
  db.exclusive(`backfill ${batchId}`, work);

export async function getBatch(db: Queryable, batchId: string): Promise<Backfill> {
  const [batch] = await db.query<Backfill>(`${SELECT_BATCHES} WHERE batch_id = $1`, [batchId]);
  if (!batch) throw new AppError('not_found', 'BACKFILL_NOT_FOUND', `There is no backfill ${batchId}.`);
  return batch;
}

/** The latest batch of this file that was not undone. */
export async function findLoadOf(db: Queryable, fileSha256: string): Promise<Backfill | null> {
  const [batch] = await db.query<Backfill>(
    `${SELECT_BATCHES} WHERE file_sha256 = $1 AND status IN ('loading', 'loaded') ORDER BY batch_number DESC LIMIT 1`,
    [fileSha256],
  );
  return batch ?? null;
}

/** Newest first. */
export async function listBatches(db: Queryable, query: BackfillListQuery): Promise<Page<Backfill>> {
  const rows = await db.query<Backfill & { batch_number: number }>(
    `${SELECT_BATCHES}
     WHERE ($1::text IS NULL OR file_sha256 = $1) AND ($2::bigint IS NULL OR batch_number < $2)
     ORDER BY batch_number DESC LIMIT $3`,
    [query.file_sha256 ?? null, readPageToken(query.page_token, z.int()), query.page_size + 1],
  );
  return toPage(rows, query.page_size, (row) => row.batch_number);
}

export async function describeBatch(
  { db, clickhouse }: Pick<Stores, 'db' | 'clickhouse'>,
  batchId: string,
): Promise<BackfillDetail> {
  type Day = Pick<BackfillDetail['days'][number], 'package_id' | 'business_day'>;
  const keyOf = ({ business_day, package_id }: Day) => `${business_day} ${package_id}`;
  const batch = await getBatch(db, batchId);
  const stored = await daysOfBatch(clickhouse, batchId);
  const revised = await db.query<Day>(
    "SELECT DISTINCT package_id, business_day FROM day_revision WHERE batch_id = $1 AND cause != 'undo'",
    [batchId],
  );
  const days = new Map(stored.map((day) => [keyOf(day), { ...day, is_revised: false }]));
  for (const day of revised) days.set(keyOf(day), { run_count: 0, ...day, ...days.get(keyOf(day)), is_revised: true });
  return { ...batch, days: [...days.values()].sort((a, b) => keyOf(a).localeCompare(keyOf(b))) };
}

import { z } from 'zod';
import { SECOND } from '../../core/clock.ts';
import type {
  Backfill,
  BackfillDetail,
  BackfillListQuery,
  BackfillQuery,
  BackfillReceipt,
} from '../../core/contracts/backfills.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { startLoop, type BackgroundLoop } from '../../infra/background-loop.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { recordAudit } from '../../people/audit.ts';
import { keyOfDay, type PackageDay } from '../../warehouse/write/day-revisions.ts';
import { daysOfBatch, markBatchUndone, refoldBatch } from '../../warehouse/write/undo-batch.ts';
import { acceptReports, type ReportLine } from '../accept-reports.ts';
import { throttleLoad, waitAWhile } from '../backlog.ts';
import { releaseBatch } from '../held-reports.ts';
import { readLineRules } from '../legacy/completion.ts';
import { finishUnassigning } from '../queues/unassign.ts';

const SELECT_BATCHES = sql`
  SELECT b.*,
    (SELECT count(*) FROM held_report h WHERE h.batch_ids @> ARRAY[b.batch_id] AND h.status = 'open') AS held_count,
    (SELECT count(DISTINCT (package_id, business_day)) FROM day_revision r
     WHERE r.batch_id = b.batch_id AND cause != 'undo') AS revised_day_count
  FROM backfill_batch b`;

/** Requests that add to a batch and its undo take turns, so that nothing joins the log behind an undo. */
const withBatch = <Result>({ db }: Pick<Stores, 'db'>, batchId: string, work: () => Promise<Result>) =>
  db.exclusive(`backfill ${batchId}`, work);

async function getBatch(db: Queryable, batchId: string): Promise<Backfill> {
  const [batch] = await db.query<Backfill>(sql`${SELECT_BATCHES} WHERE batch_id = ${batchId}`);
  if (!batch) throw new AppError('not_found', 'BACKFILL_NOT_FOUND', `There is no backfill ${batchId}.`);
  return batch;
}

/** The latest batch of this file that was not undone. */
export async function findLoadOf(db: Queryable, fileSha256: string): Promise<Backfill | null> {
  const [batch] = await db.query<Backfill>(sql`
    ${SELECT_BATCHES} WHERE file_sha256 = ${fileSha256} AND status IN ('loading', 'loaded')
     ORDER BY batch_number DESC LIMIT 1`);
  return batch ?? null;
}

/** Newest first. */
export async function listBatches(db: Queryable, query: BackfillListQuery): Promise<Page<Backfill>> {
  const { file_sha256, page_token, page_size } = query;
  const before = readPageToken(page_token, z.int());
  const conditions = allOf(
    file_sha256 !== undefined && sql`file_sha256 = ${file_sha256}`,
    before !== null && sql`batch_number < ${before}`,
  );
  const rows = await db.query<Backfill & { batch_number: number }>(
    sql`${SELECT_BATCHES} WHERE ${conditions} ORDER BY batch_number DESC LIMIT ${page_size + 1}`,
  );
  return toPage(rows, page_size, (row) => row.batch_number);
}

export async function describeBatch(
  { db, clickhouse }: Pick<Stores, 'db' | 'clickhouse'>,
  batchId: string,
): Promise<BackfillDetail> {
  const batch = await getBatch(db, batchId);
  const stored = await daysOfBatch(clickhouse, batchId);
  const revised = await db.query<PackageDay>(
    sql`SELECT DISTINCT package_id, business_day FROM day_revision WHERE batch_id = ${batchId} AND cause != 'undo'`,
  );
  const days = new Map(stored.map((day) => [keyOfDay(day), { ...day, is_revised: false }]));
  for (const day of revised)
    days.set(keyOfDay(day), { run_count: 0, ...day, ...days.get(keyOfDay(day)), is_revised: true });
  return { ...batch, days: [...days.values()].sort((a, b) => keyOfDay(a).localeCompare(keyOfDay(b))) };
}

/** Puts one request's reports in the log, as a new batch or as more of the one that it names. */
export async function loadBackfill(
  stores: Stores,
  actor: string,
  query: BackfillQuery,
  lines: Iterable<ReportLine>,
): Promise<BackfillReceipt> {
  const { db, clock } = stores;
  if (query.preview_id) throw new AppError('invalid', 'INVALID_REQUEST', 'preview_id goes with dry_run=true.');
  const add = (batchId: string) =>
    withBatch(stores, batchId, async () => addToBatch(stores, await getBatch(db, batchId), actor, query, lines));
  if (query.batch_id) {
    await throttleLoad(stores);
    return add(query.batch_id);
  }

  // Before the log has its reports, so that none can count without a batch to undo.
  const batchId = newId('bf');
  await db.query(sql`
    INSERT INTO backfill_batch (batch_id, status, actor, reason, file_name, file_sha256, created_at)
    VALUES (${batchId}, 'loading', ${actor}, ${query.reason || null}, ${query.file_name ?? null},
      ${query.file_sha256 ?? null}, ${clock.now()})`);
  try {
    return await add(batchId);
  } catch (error) {
    if (wasRefusedWhole(error)) await db.query(sql`DELETE FROM backfill_batch WHERE batch_id = ${batchId}`);
    throw error;
  }
}

// A line that is too large is named before anything is appended. Kafka's own refusal may follow lines that it took.
const wasRefusedWhole = (error: unknown): boolean =>
  error instanceof AppError &&
  (error.kind === 'invalid' || (error.kind === 'too_large' && error.details !== undefined));

async function addToBatch(
  { db, log, clock }: Stores,
  { batch_id, status, reason, file_sha256, ...batch }: Backfill,
  actor: string,
  { position, partial }: BackfillQuery,
  lines: Iterable<ReportLine>,
): Promise<BackfillReceipt> {
  if (status === 'undoing' || status === 'undone') {
    throw new AppError('conflict', 'BACKFILL_UNDONE', `Backfill ${batch_id} was undone. Start a new batch.`);
  }
  if (position !== undefined && position <= batch.position) return { batch_id, accepted: 0 };

  const at = clock.now();
  const delivery = { origin: 'backfill', actor, reason, batch_id, received_at: at } as const;
  const accepted = await acceptReports(log, lines, delivery, await readLineRules(db));
  await db.transaction(async (tx) => {
    await tx.query(sql`
      UPDATE backfill_batch SET accepted_count = accepted_count + ${accepted},
        position = coalesce(${position ?? null}, position), status = ${partial ? 'loading' : 'loaded'}
      WHERE batch_id = ${batch_id}`);
    await recordAudit(tx, { actor, at, package_id: null, batch_id, ...(file_sha256 && { file_sha256 }) }, [
      { action: 'backfill.load', after_value: { reason, accepted, position } },
    ]);
  });
  return { batch_id, accepted };
}

const IDLE_MS = 5 * SECOND;

/** Safe to repeat. If the log is far behind, it answers `undoing` and the rest follows in the background. */
export async function undoBackfill(
  stores: Stores,
  actor: string,
  batch_id: string,
  reason: string | undefined,
): Promise<Backfill> {
  const { db, clock } = stores;
  await withBatch(stores, batch_id, () =>
    db.transaction(async (tx) => {
      const { status, accepted_count } = await getBatch(tx, batch_id);
      if (status === 'undoing' || status === 'undone') return;
      const at = clock.now();
      await tx.query(sql`
        UPDATE backfill_batch SET status = 'undoing', undone_by = ${actor}, undo_reason = ${reason || null},
         undone_at = ${at} WHERE batch_id = ${batch_id}`);
      await recordAudit(tx, { actor, at, package_id: null, batch_id }, [
        {
          action: 'backfill.undo',
          before_value: { status, accepted_count },
          after_value: { status: 'undone', reason },
        },
      ]);
    }),
  );
  await waitAWhile((signal) => finishUndos(stores, signal));
  return getBatch(db, batch_id);
}

/** Carries out the undos of backfills and of assignments. Each step may run again, and the status moves last. */
export async function finishUndos(stores: Stores, signal: AbortSignal): Promise<void> {
  const { db, log, clickhouse } = stores;
  const undos = await db.query<{ batch_id: string; actor: string; reason: string | null }>(
    sql`SELECT batch_id, undone_by AS actor, undo_reason AS reason FROM backfill_batch WHERE status = 'undoing'`,
  );
  for (const undo of undos) {
    await markBatchUndone(clickhouse, undo.batch_id);
    // Only then is every report of the batch either stored or held.
    await log.waitForReader('warehouse', signal);
    await refoldBatch(stores, undo);
    await releaseBatch(stores, undo.batch_id);
    await db.query(sql`UPDATE backfill_batch SET status = 'undone' WHERE batch_id = ${undo.batch_id}`);
  }
  await finishUnassigning(stores, signal);
}

/** Finishes the undos that a crash or a slow log left behind. */
export const startUndoing = (stores: Stores): BackgroundLoop =>
  startLoop({ name: 'backfill undo', idleMs: IDLE_MS, logger: stores.logger }, async (stopping) => {
    await finishUndos(stores, stopping);
    return false;
  });

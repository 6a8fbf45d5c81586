import { recordAudit } from '../../people/audit/record-audit.ts';
import type { Backfill, BackfillQuery, BackfillReceipt } from '../../core/contracts/backfills.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import type { Stores } from '../../infra/stores.ts';
import { acceptReports } from '../accept-reports.ts';
import { readLineRules } from '../legacy/completion.ts';
import type { ReportLine } from '../report-lines.ts';
import { getBatch, withBatch } from './batches.ts';
import { keepPace } from './keep-pace.ts';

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
    await keepPace(stores);
    return add(query.batch_id);
  }

  // Before the log has its reports, so that none can count without a batch to undo.
  const batchId = newId('bf');
  await db.query(
    `INSERT INTO backfill_batch (batch_id, status, actor, reason, file_name, file_sha256, created_at)
     VALUES ($1, 'loading', $2, $3, $4, $5, $6)`,
    [batchId, actor, query.reason || null, query.file_name ?? null, query.file_sha256 ?? null, clock.now()],
  );
  try {
    return await add(batchId);
  } catch (error) {
    if (wasRefusedWhole(error)) await db.query('DELETE FROM backfill_batch WHERE batch_id = $1', [batchId]);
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
    await tx.query(
      `UPDATE backfill_batch SET accepted_count = accepted_count + $2, position = coalesce($3, position), status = $4
       WHERE batch_id = $1`,
      [batch_id, accepted, position ?? null, partial ? 'loading' : 'loaded'],
    );
    await recordAudit(tx, { actor, at, package_id: null, batch_id, ...(file_sha256 && { file_sha256 }) }, [
      { action: 'backfill.load', after_value: { reason, accepted, position } },
    ]);
  });
  return { batch_id, accepted };
}

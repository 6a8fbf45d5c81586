import { recordAudit } from '../../people/audit/record-audit.ts';
import { SECOND } from '../../core/clock.ts';
import type { Backfill } from '../../core/contracts/backfills.ts';
import { startLoop, type BackgroundLoop } from '../../infra/background-loop.ts';
import type { Stores } from '../../infra/stores.ts';
import { markBatchUndone, refoldBatch } from '../../warehouse/write/undo-batch.ts';
import { releaseBatch } from '../held-reports.ts';
import { finishUnassigning } from '../queues/unassign.ts';
import { getBatch, withBatch } from './batches.ts';
import { waitAWhile } from './keep-pace.ts';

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
      await tx.query(
        "UPDATE backfill_batch SET status = 'undoing', undone_by = $2, undo_reason = $3, undone_at = $4 WHERE batch_id = $1",
        [batch_id, actor, reason || null, at],
      );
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

/** Carries out every undo that was asked for, of backfills and of assignments. Each step may run again, and the status moves last. */
export async function finishUndos(stores: Stores, signal: AbortSignal): Promise<void> {
  const { db, log, clickhouse } = stores;
  const undos = await db.query<{ batch_id: string; actor: string; reason: string | null }>(
    "SELECT batch_id, undone_by AS actor, undo_reason AS reason FROM backfill_batch WHERE status = 'undoing'",
  );
  for (const undo of undos) {
    await markBatchUndone(clickhouse, undo.batch_id);
    // Only then is every report of the batch either stored or held.
    await log.waitForReader('warehouse', signal);
    await refoldBatch(stores, undo);
    await releaseBatch(stores, undo.batch_id);
    await db.query("UPDATE backfill_batch SET status = 'undone' WHERE batch_id = $1", [undo.batch_id]);
  }
  await finishUnassigning(stores, signal);
}

/** Finishes the undos that a crash or a slow log left behind. */
export const startUndoing = (stores: Stores): BackgroundLoop =>
  startLoop({ name: 'backfill undo', idleMs: IDLE_MS, logger: stores.logger }, async (stopping) => {
    await finishUndos(stores, stopping);
    return false;
  });

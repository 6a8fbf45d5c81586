import { recordAudit } from '../../catalog/audit/record-audit.ts';
import type { AssignmentRequest, HeldSelection, HeldStatus, Queue, QueueResult } from '../../core/contracts/queues.ts';
import { toHeaders, type Delivery } from '../../core/delivery.ts';
import { AppError } from '../../core/errors.ts';
import type { SourceOwnership } from '../../core/report-checks.ts';
import type { Actor } from '../../core/roles.ts';
import type { Queryable } from '../../storage/database.ts';
import type { Stores } from '../../storage/stores.ts';
import { sortReports } from '../sort-reports.ts';
import { copiesForScheduler } from './scheduler-copies.ts';
import { chunksBySize, numbersOf, selectItems, selectWaitingRevisions, type Item } from './select-items.ts';

type QueueRequest = HeldSelection & { queue: Queue; reason?: string | undefined };

interface Handling {
  action: 'assign' | 'retry' | 'dismiss' | 'reopen';
  actor: Actor;
  queue: Queue;
  reason: string | undefined;
  source?: SourceOwnership;
}

export async function assignItems(
  stores: Stores,
  actor: Actor,
  request: QueueRequest & AssignmentRequest,
): Promise<QueueResult> {
  const source = await requireSource(stores.db, request);
  const { queue, reason = `Assigned from the ${queue} queue` } = request;
  return sendAgain(stores, { action: 'assign', actor, queue, reason, source }, request);
}

export function retryItems(stores: Stores, actor: Actor, request: QueueRequest): Promise<QueueResult> {
  const { queue, reason = `Retried from the ${queue} queue` } = request;
  return sendAgain(stores, { action: 'retry', actor, queue, reason }, request);
}

export const dismissItems = (stores: Stores, actor: Actor, request: QueueRequest): Promise<QueueResult> =>
  changeStatus(stores, { action: 'dismiss', actor, queue: request.queue, reason: request.reason }, request, 'open');

export const reopenItems = (stores: Stores, actor: Actor, request: QueueRequest): Promise<QueueResult> =>
  changeStatus(stores, { action: 'reopen', actor, queue: request.queue, reason: request.reason }, request, 'dismissed');

async function changeStatus(
  stores: Stores,
  handling: Handling,
  { held_ids, filter }: HeldSelection,
  from: HeldStatus,
): Promise<QueueResult> {
  const selected = await selectItems(stores.db, handling.queue, {
    held_ids,
    filter: filter && { status: from, ...filter },
  });
  let handled = 0;
  for (const chunk of chunksBySize(selected.filter(({ status }) => status === from))) {
    handled += await recordHandling(stores, handling, chunk);
  }
  return { handled, skipped: selected.length - handled };
}

/** An item stays open until the reader has stored it, so dying at any point here leaves it to be sent again. */
async function sendAgain(stores: Stores, handling: Handling, selection: HeldSelection): Promise<QueueResult> {
  const selected = await selectItems(stores.db, handling.queue, selection);
  const undone = await stores.clickhouse.query<{ batch_id: string }>('SELECT batch_id FROM undone_batch');
  const undoneIds = new Set<string | null>(undone.map(({ batch_id }) => batch_id));
  const canCount = (item: Item) => item.status !== 'resolved' && item.run_id !== null && !undoneIds.has(item.batch_id);
  const items = selected.filter(canCount);

  // Every assignment is stored before any report is sent, so that each revision finds its own.
  let handled = 0;
  for (const chunk of chunksBySize(items)) handled += await recordHandling(stores, handling, chunk);
  const followers = handling.source ? (await selectWaitingRevisions(stores.db, items)).filter(canCount) : [];
  for (const chunk of chunksBySize(items.concat(followers))) await appendToLog(stores, handling, chunk);
  return { handled, skipped: selected.length - handled };
}

/** Gives how many were handled: the reader may have resolved some since they were selected. */
function recordHandling({ db, clock }: Stores, handling: Handling, items: Item[]): Promise<number> {
  const { action, actor, queue, reason = null, source } = handling;
  const at = clock.now();
  return db.transaction(async (tx) => {
    const changed = await tx.query<{ held_id: string }>(
      `UPDATE held_report SET status = $2, handled_by = $3, handled_at = $4, note = $5
       WHERE held_number = ANY($1::bigint[]) AND status <> 'resolved'
       RETURNING held_number::text AS held_id, run_id, revision, reason_code`,
      [numbersOf(items), action === 'dismiss' ? 'dismissed' : 'open', actor.name, at, reason],
    );
    if (source) {
      await tx.query(
        `INSERT INTO run_assignment (run_id, revision, source_id)
         SELECT DISTINCT run_id, revision, $2::text FROM held_report WHERE held_number = ANY($1::bigint[])
         ON CONFLICT (run_id, revision) DO UPDATE SET source_id = excluded.source_id`,
        [changed.map(({ held_id }) => held_id), source.source_id],
      );
    }
    await recordAudit(
      tx,
      { actor: actor.name, at, package_id: source?.package_id ?? null },
      changed.map((item) => ({
        action: `queue.${action}`,
        ...(source && { source_id: source.source_id }),
        after_value: { queue, ...item, reason },
      })),
    );
    return changed.length;
  });
}

async function appendToLog(stores: Stores, { actor, reason }: Handling, items: Item[]): Promise<void> {
  const rows = await stores.db.query<Pick<Delivery, 'origin' | 'batch_id'> & { run_id: string; message: Uint8Array }>(
    'SELECT run_id, message, origin, batch_id FROM held_report WHERE held_number = ANY($1::bigint[]) ORDER BY held_number',
    [numbersOf(items)],
  );
  const sender = { actor: actor.name, reason: reason ?? null, received_at: stores.clock.now() };
  const arrivals = rows.map(({ run_id, message, ...kept }) => ({ run_id, message, delivery: { ...kept, ...sender } }));
  // The reader would add these copies too, but after the point up to which a sync that starts now waits.
  const { counted } = await sortReports(
    stores,
    arrivals.filter(({ delivery }) => delivery.origin === 'live'),
  );
  await stores.log.append([
    ...arrivals.map(({ run_id, message, delivery }) => ({ key: run_id, value: message, headers: toHeaders(delivery) })),
    ...copiesForScheduler(counted),
  ]);
}

/** A deleted source will do: its history still counts. */
async function requireSource(db: Queryable, { source_id, package_id }: AssignmentRequest): Promise<SourceOwnership> {
  const [source] = await db.query<SourceOwnership>(
    'SELECT source_id, source_type, package_id FROM source WHERE source_id = $1',
    [source_id],
  );
  if (!source) throw new AppError('not_found', 'SOURCE_NOT_FOUND', `There is no Query or account ${source_id}.`);
  if (package_id && package_id !== source.package_id) {
    throw new AppError('invalid', 'SOURCE_OF_OTHER_PACKAGE', `${source_id} belongs to package ${source.package_id}.`);
  }
  return source;
}

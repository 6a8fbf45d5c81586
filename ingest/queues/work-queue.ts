import type { AssignmentRequest, HeldStatus, QueueResult, SkipReason } from '../../core/contracts/queues.ts';
import { toHeaders, type Delivery } from '../../core/report/delivery.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { seeThrough } from '../../infra/postgres/lock-waits.ts';
import type { Stores } from '../../infra/stores.ts';
import { deliveriesOf, type Deliveries } from '../held-reports.ts';
import type { KnownSource } from '../run-facts.ts';
import { sortReports } from '../sort-reports.ts';
import { recordHandling, SKIPS_BY_STATUS, Tally, type Handling, type QueueRequest } from './handling.ts';
import { copiesForScheduler } from './scheduler-copies.ts';
import { chunksBySize, numbersOf, selectItems, selectWaitingRevisions, type Item } from './select-items.ts';

const ASSIGN = `
  INSERT INTO run_assignment (run_id, revision, source_id)
  SELECT DISTINCT run_id, revision, $2::text FROM held_report WHERE held_number = ANY($1::bigint[])
  ON CONFLICT (run_id, revision) DO UPDATE SET source_id = excluded.source_id`;

export async function assignItems(
  stores: Stores,
  actor: Actor,
  request: QueueRequest & AssignmentRequest,
): Promise<QueueResult> {
  const source = await requireSource(stores.db, request);
  const { queue, reason = `Assigned from the ${queue} queue` } = request;
  return sendAgain(stores, { action: 'assign', actor, queue, reason }, request, source);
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
  { db, clock }: Stores,
  handling: Handling,
  request: QueueRequest,
  from: HeldStatus,
): Promise<QueueResult> {
  const tally = new Tally(await selectItems(db, handling.queue, request, from));
  tally.skip(({ status }) => status !== from && SKIPS_BY_STATUS[status]);
  await recordInChunks(tally, (chunk) => db.transaction((tx) => recordHandling(tx, clock.now(), handling, chunk)));
  return tally.result();
}

/** Only the first chunk can be refused as busy. Once it is stored the action has begun, and is finished. */
async function recordInChunks(tally: Tally, record: (chunk: Item[]) => Promise<number[]>): Promise<void> {
  for (const [index, chunk] of [...chunksBySize(tally.items)].entries())
    tally.confirm(chunk, await (index === 0 ? record(chunk) : seeThrough(() => record(chunk))));
}

function whyNotSent({ status, run_id, is_being_unassigned }: Item): SkipReason | false {
  if (status === 'resolved' || status === 'undone') return SKIPS_BY_STATUS[status];
  if (run_id === null) return 'NOT_A_REPORT';
  return is_being_unassigned && 'BEING_UNASSIGNED';
}

/** An item stays open until the reader has stored it, so dying at any point here leaves it to be sent again. */
async function sendAgain(
  stores: Stores,
  handling: Handling,
  request: QueueRequest,
  source?: KnownSource,
): Promise<QueueResult> {
  const { db, clock } = stores;
  const tally = new Tally(await selectItems(db, handling.queue, request));
  const undoing = await db.query<{ batch_id: string }>("SELECT batch_id FROM backfill_batch WHERE status = 'undoing'");
  const isGoing = (id: string | null) => undoing.some(({ batch_id }) => batch_id === id);
  tally.skip((item) => whyNotSent(item) || (deliveriesOf(item).every(isGoing) && 'BATCH_UNDONE'));
  if (source) {
    const obstacles = await findObstacles(stores, handling, tally.items, source);
    tally.skip((item) => obstacles.get(item.held_number));
  }

  // Every assignment is stored before any report is sent, so that each revision finds its own.
  await recordInChunks(tally, (chunk) =>
    db.transaction(async (tx) => {
      const numbers = await recordHandling(tx, clock.now(), handling, chunk, source);
      if (source) await tx.query(ASSIGN, [numbers, source.source_id]);
      return numbers;
    }),
  );
  await seeThrough(async () => {
    const { items } = tally;
    const followers = source ? await selectWaitingRevisions(db, items) : [];
    for (const chunk of chunksBySize(items.concat(followers))) await appendToLog(stores, handling, chunk);
  });
  return tally.result();
}

/** By item, why it would not count under this source. */
async function findObstacles(stores: Stores, handling: Handling, items: Item[], source: KnownSource) {
  // Only storing it can tell whether the warehouse still refuses a report, and no other source would help.
  const refused = items.filter(({ reason_code }) => reason_code === 'WAREHOUSE_REFUSED');
  const obstacles = new Map(refused.map((item) => [item.held_number, item.reason_code]));
  for (const chunk of chunksBySize(items)) {
    const arrivals = await arrivalsOf(stores, handling, chunk);
    const { held, counted } = await sortReports(stores, arrivals, source);
    const elsewhere = counted.filter(({ otherwise, report }) => !otherwise && report.source_id !== source.source_id);
    const reasons = new Map<Uint8Array, string>([
      ...held.map(({ message, fault }) => [message, fault.code] as const),
      ...elsewhere.map(({ message }) => [message, 'NAMES_ITS_SOURCE' satisfies SkipReason] as const),
    ]);
    for (const { held_number, message } of arrivals) {
      const reason = reasons.get(message);
      if (reason) obstacles.set(held_number, reason);
    }
  }
  return obstacles;
}

/** One for each way that an item came, so that undoing one backfill leaves it counting through the others. */
async function arrivalsOf({ db, clock }: Stores, { actor, reason }: Handling, items: Item[]) {
  type Kept = Deliveries & Pick<Delivery, 'origin'> & { held_number: number; run_id: string; message: Uint8Array };
  const rows = await db.query<Kept>(
    `SELECT held_number, run_id, message, origin, batch_id, batch_ids FROM held_report
     WHERE held_number = ANY($1::bigint[]) ORDER BY held_number`,
    [numbersOf(items)],
  );
  const sender = { actor: actor.name, reason: reason ?? null, received_at: clock.now() };
  return rows.flatMap(({ held_number, run_id, message, origin, ...kept }) =>
    (kept.batch_id === null ? [null] : kept.batch_ids).map((batch_id) => {
      return { held_number, run_id, message, delivery: { origin, batch_id, ...sender } };
    }),
  );
}

async function appendToLog(stores: Stores, handling: Handling, items: Item[]): Promise<void> {
  const arrivals = await arrivalsOf(stores, handling, items);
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
async function requireSource(db: Queryable, { source_id, package_id }: AssignmentRequest): Promise<KnownSource> {
  const [source] = await db.query<KnownSource>(
    'SELECT source_id, source_type, package_id, platform, version_id FROM source WHERE source_id = $1',
    [source_id],
  );
  if (!source) throw new AppError('not_found', 'SOURCE_NOT_FOUND', `There is no Query or account ${source_id}.`);
  if (package_id && package_id !== source.package_id) {
    throw new AppError('invalid', 'SOURCE_OF_OTHER_PACKAGE', `${source_id} belongs to package ${source.package_id}.`);
  }
  return source;
}

import { groupBy } from '../../core/collections.ts';
import type {
  HeldSelection,
  HeldStatus,
  Queue,
  QueueResult,
  SkipReason,
  AssignmentRequest,
} from '../../core/contracts/queues.ts';
import { AppError } from '../../core/errors.ts';
import { toHeaders, type Delivery } from '../../core/report/delivery.ts';
import type { SourceOwnership } from '../../core/report/report-checks.ts';
import type { Actor } from '../../core/roles.ts';
import type { Transaction, Queryable } from '../../infra/postgres/database.ts';
import { runAsBackground } from '../../infra/postgres/locks.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { recordAudit } from '../../people/audit.ts';
import { deliveriesOf, type Deliveries } from '../held-reports.ts';
import { sortReports, copiesForScheduler, findSources, type KnownSource } from '../sort-reports.ts';
import { numbersOf, chunksBySize, selectItems, selectWaitingRevisions, type Item } from './read-queue.ts';

export type QueueRequest = HeldSelection & { queue: Queue; reason?: string | undefined };

interface Handling {
  action: 'assign' | 'unassign' | 'retry' | 'dismiss' | 'reopen';
  actor: Actor;
  queue: Queue;
  reason: string | undefined;
}

const SKIPS_BY_STATUS: Record<HeldStatus, SkipReason> = {
  open: 'ALREADY_OPEN',
  resolved: 'ALREADY_RESOLVED',
  dismissed: 'ALREADY_DISMISSED',
  undone: 'BATCH_UNDONE',
};

const MOST_SKIPPED_IDS = 100;

/** A selection on its way through an action: what is still to be handled, and why the rest was skipped. */
export class Tally {
  readonly #left: Set<Item>;
  readonly #skipped = new Map<string, NonNullable<QueueResult['skipped_for']>[number]>();
  readonly #selected: number;

  constructor(items: Item[]) {
    this.#left = new Set(items);
    this.#selected = items.length;
  }

  get items(): Item[] {
    return [...this.#left];
  }

  skip(reasonOf: (item: Item) => string | false | undefined, among = this.items): void {
    for (const item of among) {
      const reason_code = reasonOf(item);
      if (!reason_code) continue;
      const group = this.#skipped.get(reason_code) ?? { reason_code, count: 0, held_ids: [] };
      if (group.count++ < MOST_SKIPPED_IDS) group.held_ids.push(String(item.held_number));
      this.#skipped.set(reason_code, group);
      this.#left.delete(item);
    }
  }

  /** The reader may have resolved some since they were selected. */
  confirm(items: Item[], handledNumbers: number[]): void {
    const handled = new Set(handledNumbers);
    this.skip((item) => !handled.has(item.held_number) && SKIPS_BY_STATUS.resolved, items);
  }

  result(): QueueResult {
    const handled = this.#left.size;
    const skipped = this.#selected - handled;
    return { handled, skipped, ...(skipped > 0 && { skipped_for: [...this.#skipped.values()] }) };
  }
}

/**
 * Notes the action on the items and in the audit log, and gives the numbers of those that it still applied to.
 * A record names `source` or else the source that its report claims, if there is such a one.
 */
export async function recordHandling(
  tx: Transaction,
  at: Date,
  { action, actor, queue, reason }: Handling,
  items: Item[],
  source?: Pick<SourceOwnership, 'source_id'>,
): Promise<number[]> {
  // An item that is unassigned keeps its status until its report has stopped counting.
  const status = action === 'unassign' ? null : action === 'dismiss' ? 'dismissed' : 'open';
  const changed = await tx.query<{ held_id: string; source_id: string | null; package_id: string | null }>(sql`
    WITH changed AS (
      UPDATE held_report SET status = coalesce(${status}, status),
        handled_by = ${actor.name}, handled_at = ${at}, note = ${reason ?? null}
      WHERE held_number = ANY(${numbersOf(items)}::bigint[])
        AND ${allOf(status && sql`status IN ('open', 'dismissed')`)}
      RETURNING held_number, run_id, revision, reason_code, source_id
    )
    SELECT held_number::text AS held_id, run_id, revision, reason_code, source.source_id, source.package_id
    FROM changed LEFT JOIN source ON source.source_id = coalesce(${source?.source_id ?? null}, changed.source_id)
    ORDER BY held_number`);
  for (const [package_id, group] of groupBy(changed, (item) => item.package_id)) {
    await recordAudit(
      tx,
      { actor: actor.name, at, package_id },
      group.map(({ source_id, package_id: _, ...item }) => ({
        action: `queue.${action}`,
        ...(source_id && { source_id }),
        after_value: { queue, ...item, reason: reason ?? null },
      })),
    );
  }
  return changed.map(({ held_id }) => Number(held_id));
}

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
    tally.confirm(chunk, await (index === 0 ? record(chunk) : runAsBackground(() => record(chunk))));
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
  const undoing = await db.query<{ batch_id: string }>(
    sql`SELECT batch_id FROM backfill_batch WHERE status = 'undoing'`,
  );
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
      if (source) {
        await tx.query(sql`
          INSERT INTO run_assignment (run_id, revision, source_id)
          SELECT DISTINCT run_id, revision, ${source.source_id}::text FROM held_report
          WHERE held_number = ANY(${numbers}::bigint[])
          ON CONFLICT (run_id, revision) DO UPDATE SET source_id = excluded.source_id`);
      }
      return numbers;
    }),
  );
  await runAsBackground(async () => {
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
  const rows = await db.query<Kept>(sql`
    SELECT held_number, run_id, message, origin, batch_id, batch_ids FROM held_report
    WHERE held_number = ANY(${numbersOf(items)}::bigint[]) ORDER BY held_number`);
  const sender = { actor: actor.name, reason: reason ?? null, received_at: clock.now() };
  return rows.flatMap(({ held_number, run_id, message, origin, ...kept }) =>
    (kept.batch_id === null ? [null] : kept.batch_ids).map((batch_id) => {
      return { held_number, run_id, message, delivery: { origin, batch_id, ...sender } };
    }),
  );
}

async function appendToLog(stores: Stores, handling: Handling, items: Item[]): Promise<void> {
  const arrivals = await arrivalsOf(stores, handling, items);
  // The reader would append these copies too, but too late: a sync that starts now would not wait for them.
  const { counted } = await sortReports(
    stores,
    arrivals.filter(({ delivery }) => delivery.origin === 'live'),
  );
  await stores.log.append([
    ...arrivals.map(({ run_id, message, delivery }) => ({ key: run_id, value: message, headers: toHeaders(delivery) })),
    ...copiesForScheduler(counted),
  ]);
}

async function requireSource(db: Queryable, { source_id, package_id }: AssignmentRequest): Promise<KnownSource> {
  const [source] = await findSources(db, [source_id]);
  if (!source) throw new AppError('not_found', 'SOURCE_NOT_FOUND', `There is no Query or account ${source_id}.`);
  if (package_id && package_id !== source.package_id) {
    throw new AppError('invalid', 'SOURCE_OF_OTHER_PACKAGE', `${source_id} belongs to package ${source.package_id}.`);
  }
  return source;
}

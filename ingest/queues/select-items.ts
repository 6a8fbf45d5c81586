import type { HeldSelection, HeldStatus, Queue } from '../../core/contracts/queues.ts';
import { AppError } from '../../core/errors.ts';
import { batchesOf } from '../../infra/batches.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import type { Deliveries } from '../held-reports.ts';
import { conditionsOf, FINGERPRINT, heldNotFound, MATCH_HELD } from './read-queue.ts';

export interface Item extends Deliveries {
  held_number: number;
  status: HeldStatus;
  reason_code: string;
  run_id: string | null;
  revision: number | null;
  assigned_source_id: string | null;
  is_being_unassigned: boolean;
  bytes: number;
}

const COLUMNS = `held_number, status, reason_code, run_id, revision, batch_id, batch_ids, assigned_source_id,
  EXISTS (SELECT FROM run_assignment a WHERE a.run_id = h.run_id AND withdrawn_by IS NOT NULL) AS is_being_unassigned,
  octet_length(message) AS bytes`;
const CHUNK = { items: 1000, bytes: 16 * 1024 * 1024 };

/** Oldest first. An id that is not in this queue refuses the whole selection. A filter has `status` by default. */
export async function selectItems(
  db: Queryable,
  queue: Queue,
  { held_ids, filter, snapshot }: HeldSelection,
  status: HeldStatus = 'open',
): Promise<Item[]> {
  if (filter && !held_ids) return selectMatching(db, conditionsOf(queue, { status, ...filter }), snapshot);
  if (filter || snapshot || !held_ids) {
    throw new AppError('invalid', 'INVALID_SELECTION', 'Give either held_ids, or filter with an optional snapshot.');
  }
  const items = await db.query<Item>(
    `SELECT ${COLUMNS} FROM (${MATCH_HELD}) h WHERE held_number = ANY($12::bigint[]) ORDER BY held_number`,
    [...conditionsOf(queue, { status: 'all' }), held_ids],
  );
  const found = new Set(items.map((item) => item.held_number));
  const missing = held_ids.find((id) => !found.has(Number(id)));
  if (missing) throw heldNotFound(queue, missing);
  return items;
}

async function selectMatching(db: Queryable, conditions: unknown[], snapshot: string | undefined): Promise<Item[]> {
  const [last = null, fingerprint] = snapshot?.split('_') ?? [];
  const items = await db.query<Item & { fingerprint: string }>(
    `SELECT ${COLUMNS}, (sum(${FINGERPRINT}) OVER ())::text AS fingerprint FROM (${MATCH_HELD}) h
     WHERE $12::bigint IS NULL OR held_number <= $12 ORDER BY held_number`,
    [...conditions, last],
  );
  if (snapshot && fingerprint !== (items[0]?.fingerprint ?? '0')) {
    const message = 'The filter no longer matches the items that were counted. Nothing was changed. Select them again.';
    throw new AppError('conflict', 'QUEUE_CHANGED', message);
  }
  return items;
}

/** The other revisions of these items' runs that wait for a source. */
export const selectWaitingRevisions = (db: Queryable, items: Item[]): Promise<Item[]> =>
  db.query<Item>(
    `SELECT ${COLUMNS} FROM (${MATCH_HELD}) h
     WHERE run_id = ANY($12::text[]) AND held_number <> ALL($13::bigint[]) ORDER BY held_number`,
    [...conditionsOf('unassigned', {}), items.map((item) => item.run_id), numbersOf(items)],
  );

export const numbersOf = (items: Item[]): number[] => items.map((item) => item.held_number);

/** Parts whose messages fit in memory together. */
export const chunksBySize = (items: Item[]): Generator<Item[]> => batchesOf(items, ({ bytes }) => bytes, CHUNK);

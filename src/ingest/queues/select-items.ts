import type { HeldSelection, HeldStatus, Queue } from '../../core/contracts/queues.ts';
import { AppError } from '../../core/errors.ts';
import { batchesOf } from '../../storage/batches.ts';
import type { Queryable } from '../../storage/database.ts';
import { conditionsOf, heldNotFound, MATCH_HELD } from './read-queue.ts';

export interface Item {
  held_number: number;
  status: HeldStatus;
  run_id: string | null;
  batch_id: string | null;
  bytes: number;
}

const COLUMNS = 'held_number, status, run_id, batch_id, octet_length(message) AS bytes';
const CHUNK = { items: 1000, bytes: 16 * 1024 * 1024 };

/** Oldest first. An id that is not in this queue refuses the whole selection. */
export async function selectItems(db: Queryable, queue: Queue, { held_ids, filter }: HeldSelection): Promise<Item[]> {
  if (filter && !held_ids) {
    return db.query<Item>(`SELECT ${COLUMNS} FROM (${MATCH_HELD}) h ORDER BY held_number`, conditionsOf(queue, filter));
  }
  if (filter || !held_ids) throw new AppError('invalid', 'INVALID_SELECTION', 'Give either held_ids or filter.');
  const items = await db.query<Item>(
    `SELECT ${COLUMNS} FROM held_report WHERE queue = $1 AND held_number = ANY($2::bigint[]) ORDER BY held_number`,
    [queue, held_ids],
  );
  const found = new Set(items.map((item) => item.held_number));
  const missing = held_ids.find((id) => !found.has(Number(id)));
  if (missing) throw heldNotFound(queue, missing);
  return items;
}

/** The other revisions of these items' runs that wait for a source. */
export const selectWaitingRevisions = (db: Queryable, items: Item[]): Promise<Item[]> =>
  db.query<Item>(
    `SELECT ${COLUMNS} FROM held_report
     WHERE queue = 'unassigned' AND status = 'open' AND run_id = ANY($1::text[]) AND held_number <> ALL($2::bigint[])
     ORDER BY held_number`,
    [items.map((item) => item.run_id), numbersOf(items)],
  );

export const numbersOf = (items: Item[]): number[] => items.map((item) => item.held_number);

/** Parts whose messages fit in memory together. */
export const chunksBySize = (items: Item[]): Generator<Item[]> => batchesOf(items, ({ bytes }) => bytes, CHUNK);

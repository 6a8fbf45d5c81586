import { takeTurns } from './turns.ts';

/** Cuts a list, in order, into batches within both limits. An item over the size limit gets a batch of its own. */
export function* batchesOf<Item>(
  items: Item[],
  sizeOf: (item: Item) => number,
  limits: { size: number; items?: number },
): Generator<Item[]> {
  let batch: Item[] = [];
  let total = 0;
  for (const item of items) {
    const size = sizeOf(item);
    if (batch.length > 0 && (total + size > limits.size || batch.length === limits.items)) {
      yield batch;
      batch = [];
      total = 0;
    }
    batch.push(item);
    total += size;
  }
  if (batch.length > 0) yield batch;
}

const ROWS_PER_STATEMENT = 2000;

/** Keeps each statement small: the embedded database blocks the process for as long as one runs. */
export function* chunksOf<Item>(items: Item[], size = ROWS_PER_STATEMENT): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) {
    yield items.slice(start, start + size);
  }
}

const ITEMS_BETWEEN_LOOKS = 100;

/** A loop that lets the process answer others. Its turns are short, since each statement of a lease may wait for one. */
export async function forEachInTurns<Item>(items: Item[], visit: (item: Item) => void): Promise<void> {
  const turn = takeTurns();
  for (const chunk of chunksOf(items, ITEMS_BETWEEN_LOOKS)) {
    for (const item of chunk) visit(item);
    await turn();
  }
}

/** Cuts a list, in order, into runs within both limits. An item that is over the byte limit gets a run of its own. */
export function* batchesOf<Item>(
  items: Item[],
  bytesOf: (item: Item) => number,
  limits: { bytes: number; items?: number },
): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    const size = bytesOf(item);
    if (batch.length > 0 && (bytes + size > limits.bytes || batch.length === limits.items)) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(item);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

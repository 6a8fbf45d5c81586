const ROWS_PER_STATEMENT = 2000;

/** Keeps each statement small: the embedded database blocks the process for as long as one runs. */
export function* chunksOf<Item>(items: Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += ROWS_PER_STATEMENT) {
    yield items.slice(start, start + ROWS_PER_STATEMENT);
  }
}

/** Lists of integers, end to end in one array: a hundred thousand small arrays take long to make and to collect. */
export class PackedLists {
  /** List `n` is `items` from `starts[n]` up to `starts[n + 1]`. */
  constructor(
    private readonly starts: Int32Array,
    private readonly items: Int32Array,
  ) {}

  at(list: number): Int32Array {
    return this.items.subarray(this.starts[list], this.starts[list + 1]);
  }

  lengthOf(list: number): number {
    return (this.starts[list + 1] ?? 0) - (this.starts[list] ?? 0);
  }

  /** Adds `amount` to the total of each item of a list. */
  addTo(totals: Int32Array, list: number, amount: number): void {
    const { starts, items } = this;
    for (let index = starts[list] ?? 0, end = starts[list + 1] ?? 0; index < end; index++) {
      const item = items[index] ?? 0;
      totals[item] = (totals[item] ?? 0) + amount;
    }
  }

  /** For each item below `itemCount`, the lists that hold it. */
  invert(itemCount: number): PackedLists {
    const { starts, items } = this;
    const places = new Int32Array(itemCount + 1);
    for (let list = 0; list < starts.length - 1; list++) this.addTo(places, list, 1);
    for (let item = 1; item <= itemCount; item++) places[item] = (places[item] ?? 0) + (places[item - 1] ?? 0);

    // Each item's lists are filled in from their end, which leaves its place at their start.
    const lists = new Int32Array(items.length);
    for (let list = starts.length - 2; list >= 0; list--) {
      for (let index = starts[list] ?? 0, end = starts[list + 1] ?? 0; index < end; index++) {
        const item = items[index] ?? 0;
        const place = (places[item] ?? 0) - 1;
        places[item] = place;
        lists[place] = list;
      }
    }
    return new PackedLists(places, lists);
  }
}

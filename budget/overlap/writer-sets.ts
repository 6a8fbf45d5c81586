import { setImmediate as yieldToEventLoop } from 'node:timers/promises';

/** Bytes of a video's hash. */
export const VIDEO_BYTES = 8;

/** Videos grouped by who wrote them: exactly the writers in list `n` wrote `videoCounts[n]` videos. */
export interface WriterSets {
  writers: PackedLists;
  videoCounts: Int32Array;
}

// A few milliseconds of work. Between slices, other requests are served and the warehouse is given its next query.
const WRITES_PER_SLICE = 20_000;

/** A writer is an index into `videosByWriter`. Time and memory follow the number of writes. */
export async function groupByWriters(videosByWriter: DataView[]): Promise<WriterSets> {
  const tree = new SetTree(videosByWriter.reduce((sum, videos) => sum + videos.byteLength / VIDEO_BYTES, 0));
  let writesInSlice = 0;
  for (const [writer, videos] of videosByWriter.entries()) {
    tree.addWriter(writer, videos);
    writesInSlice += videos.byteLength / VIDEO_BYTES;
    if (writesInSlice < WRITES_PER_SLICE) continue;
    await yieldToEventLoop();
    writesInSlice = 0;
  }
  return tree.listSets();
}

/** A node is a set of writers: its parent's, and one more. Node 0 is the empty set, in which every video starts. */
class SetTree {
  private readonly nodeOfVideo: VideoTable;
  private readonly parents: Int32Array;
  private readonly lastWriters: Int32Array;
  private readonly newestChildren: Int32Array;
  private readonly videoCounts: Int32Array;
  private nodeCount = 1;

  constructor(private readonly writeCount: number) {
    this.nodeOfVideo = new VideoTable(writeCount);
    this.parents = new Int32Array(writeCount + 1);
    this.lastWriters = new Int32Array(writeCount + 1);
    this.newestChildren = new Int32Array(writeCount + 1);
    this.videoCounts = new Int32Array(writeCount + 1);
  }

  /** Moves each video from the set that it is in to that set with this writer added. Once for each writer. */
  addWriter(writer: number, videos: DataView): void {
    const { nodeOfVideo, parents, lastWriters, newestChildren, videoCounts, nodeCount: firstOwnNode } = this;
    for (let offset = 0, end = videos.byteLength; offset < end; offset += VIDEO_BYTES) {
      const cell = nodeOfVideo.indexOf(videos.getInt32(offset, true), videos.getInt32(offset + 4, true));
      const node = nodeOfVideo.cells[cell] ?? 0;
      // It wrote this video twice.
      if (node >= firstOwnNode) continue;
      let child = newestChildren[node] ?? 0;
      if (child < firstOwnNode) {
        child = newestChildren[node] = this.nodeCount++;
        parents[child] = node;
        lastWriters[child] = writer;
      }
      nodeOfVideo.cells[cell] = child;
      videoCounts[child] = (videoCounts[child] ?? 0) + 1;
      if (node > 0) videoCounts[node] = (videoCounts[node] ?? 0) - 1;
    }
  }

  /** The sets that hold videos. */
  listSets(): WriterSets {
    const { parents, lastWriters, videoCounts, nodeCount } = this;
    const [starts, counts] = [new Int32Array(nodeCount), new Int32Array(nodeCount)];
    // Every writer of a set made at least one write.
    const writers = new Int32Array(this.writeCount);
    let [setCount, end] = [0, 0];
    for (let node = 1; node < nodeCount; node++) {
      const count = videoCounts[node] ?? 0;
      if (count === 0) continue;
      for (let step = node; step > 0; step = parents[step] ?? 0) writers[end++] = lastWriters[step] ?? 0;
      counts[setCount++] = count;
      starts[setCount] = end;
    }
    return {
      writers: new PackedLists(starts.subarray(0, setCount + 1), writers.subarray(0, end)),
      videoCounts: counts.subarray(0, setCount),
    };
  }
}

/** A hash table from a video to a positive number. A Map would need a BigInt for each key, and ends at 2²⁴ of them. */
class VideoTable {
  /** Three to a slot: the two halves of a video's hash, and its number, which is 0 while the slot is free. */
  readonly cells: Int32Array;
  private readonly slotCount: number;

  constructor(mostVideos: number) {
    this.slotCount = Math.ceil(1.5 * mostVideos) + 1;
    this.cells = new Int32Array(3 * this.slotCount);
  }

  /** Where in `cells` this video's number is, or is to be put. */
  indexOf(low: number, high: number): number {
    const { cells, slotCount } = this;
    for (let slot = (low & 0x7fffffff) % slotCount; ; slot = (slot + 1) % slotCount) {
      const first = 3 * slot;
      if (cells[first + 2] === 0) {
        cells[first] = low;
        cells[first + 1] = high;
      }
      if (cells[first] === low && cells[first + 1] === high) return first + 2;
    }
  }
}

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
    const offsets = new Int32Array(itemCount + 1);
    for (let list = 0; list < starts.length - 1; list++) this.addTo(offsets, list, 1);
    for (let item = 1; item <= itemCount; item++) offsets[item] = (offsets[item] ?? 0) + (offsets[item - 1] ?? 0);

    // Each item's lists are filled in from their end, which leaves its offset at their start.
    const lists = new Int32Array(items.length);
    for (let list = starts.length - 2; list >= 0; list--) {
      for (let index = starts[list] ?? 0, end = starts[list + 1] ?? 0; index < end; index++) {
        const item = items[index] ?? 0;
        const offset = (offsets[item] ?? 0) - 1;
        offsets[item] = offset;
        lists[offset] = list;
      }
    }
    return new PackedLists(offsets, lists);
  }
}

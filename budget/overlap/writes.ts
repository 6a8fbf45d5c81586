import type { DayRange } from '../../core/calendar.ts';
import { STAGES_PASSED } from '../../core/report/stages.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { groupByWriters, VIDEO_BYTES, type PackedLists, type WriterSets } from './writer-sets.ts';

interface CoverCount {
  source_id: string;
  shared_count: number;
}

interface WriteCounts {
  written_count: number;
  exclusive_count: number;
}

const NO_WRITES: WriteCounts = { written_count: 0, exclusive_count: 0 };
const NO_SETS = new Int32Array();

/**
 * Who wrote which videos. Videos with the same writers make a set, which is known by its number. It holds no pairs of
 * sources, so its size follows the writes however widely a video is shared.
 */
export class Writes {
  readonly videoCount: number;
  private readonly writerOf: Map<string, number>;
  private readonly setsByWriter: PackedLists;
  private readonly counts: WriteCounts[];
  /** A buffer that each call of `bestCover` reuses. */
  private readonly sharedCounts: Int32Array;

  /** `written` is in ascending order of source id. */
  static async from(written: WrittenVideos[]): Promise<Writes> {
    const sourceIds = written.map((row) => row.source_id);
    return new Writes(sourceIds, await groupByWriters(written.map((row) => row.videos)));
  }

  private constructor(
    private readonly sourceIds: string[],
    private readonly sets: WriterSets,
  ) {
    this.writerOf = new Map(sourceIds.map((id, writer) => [id, writer]));
    this.sharedCounts = new Int32Array(sourceIds.length);
    const { writers, videoCounts } = sets;
    this.setsByWriter = writers.invert(sourceIds.length);
    this.videoCount = videoCounts.reduce((sum, count) => sum + count, 0);

    const [all, exclusive] = [new Int32Array(sourceIds.length), new Int32Array(sourceIds.length)];
    videoCounts.forEach((count, set) => {
      writers.addTo(all, set, count);
      if (writers.lengthOf(set) === 1) writers.addTo(exclusive, set, count);
    });
    this.counts = Array.from(all, (written_count, writer) => ({
      written_count,
      exclusive_count: exclusive[writer] ?? 0,
    }));
  }

  of(sourceId: string): WriteCounts {
    return this.counts[this.writerOf.get(sourceId) ?? -1] ?? NO_WRITES;
  }

  setsOf(sourceId: string): Int32Array {
    const writer = this.writerOf.get(sourceId);
    return writer === undefined ? NO_SETS : this.setsByWriter.at(writer);
  }

  countVideos(sets: Iterable<number>): number {
    let sum = 0;
    for (const set of sets) sum += this.sets.videoCounts[set] ?? 0;
    return sum;
  }

  /** For each set, how many of these sources wrote it. */
  countWritersAmong(sourceIds: Set<string>): Int32Array {
    const counts = new Int32Array(this.sets.videoCounts.length);
    this.sourceIds.forEach((id, writer) => {
      if (sourceIds.has(id)) this.setsByWriter.addTo(counts, writer, 1);
    });
    return counts;
  }

  /** The videos that any of these sources wrote. */
  countVideosOf(sourceIds: Set<string>): number {
    const writerCounts = this.countWritersAmong(sourceIds);
    return this.sets.videoCounts.reduce((sum, count, set) => (writerCounts[set] ? sum + count : sum), 0);
  }

  /**
   * The source that wrote most of this one's videos; of equals, the lowest id. It visits every writer of those videos,
   * so ask only about the sources that are shown.
   */
  bestCover(sourceId: string, mayCover: (sourceId: string) => boolean = () => true): CoverCount | null {
    const { writers, videoCounts } = this.sets;
    const shared = this.sharedCounts.fill(0);
    for (const set of this.setsOf(sourceId)) writers.addTo(shared, set, videoCounts[set] ?? 0);
    let best: CoverCount | null = null;
    for (let writer = 0, most = 0; writer < shared.length; writer++) {
      const shared_count = shared[writer] ?? 0;
      if (shared_count <= most) continue;
      const source_id = this.sourceIds[writer];
      if (source_id === undefined || source_id === sourceId || !mayCover(source_id)) continue;
      best = { source_id, shared_count };
      most = shared_count;
    }
    return best;
  }
}

// The videos that each source of a package wrote in a range. Facts need no FINAL: a repeated row only repeats a video.
// A video is its 64-bit hash: among a million, two are mistaken for one with odds of 1 in 37 million.
const WRITTEN_VIDEOS = `
  SELECT source_id, groupArray(cityHash64(asset_key)) AS videos
  FROM candidate_fact
  WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date}
    AND stages_passed = ${STAGES_PASSED.asset_written}
    AND report_id IN (
      SELECT report_id FROM run_total FINAL
      WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date}
        AND run_count > 0 AND asset_write_count > 0 AND NOT is_counts_only
    )
  GROUP BY source_id
  ORDER BY source_id
  -- The conditions rule few rows out, so reading them in steps of their own would cost more than it saves.
  SETTINGS optimize_move_to_prewhere = 0`;

export interface PackageDays extends DayRange {
  package: string;
}

export async function readWrites(clickhouse: ClickHouse, days: PackageDays): Promise<Writes> {
  return Writes.from(parseWrittenVideos(await clickhouse.queryBinary(WRITTEN_VIDEOS, { ...days })));
}

export async function readBySource<Row>(
  clickhouse: ClickHouse,
  query: string,
  parameters: Record<string, unknown>,
): Promise<Map<string, Row>> {
  const rows = await clickhouse.query<Row & { source_id: string }>(query, parameters);
  return new Map(rows.map(({ source_id, ...row }) => [source_id, row as Row]));
}

interface WrittenVideos {
  source_id: string;
  /** Their hashes, end to end. One may be repeated. */
  videos: DataView;
}

/** Reads RowBinary rows of `(String, Array(UInt64))`. The videos stay where they are in `bytes`. */
export function parseWrittenVideos(bytes: Buffer): WrittenVideos[] {
  let offset = 0;

  // A length comes in groups of seven bits, the lowest first.
  function readLength(): number {
    for (let length = 0, scale = 1; ; scale *= 128) {
      const byte = bytes.readUInt8(offset++);
      length += (byte % 128) * scale;
      if (byte < 128) return length;
    }
  }

  function take(length: number): Buffer {
    if (offset + length > bytes.length) throw new Error("The warehouse's list of written videos is cut short");
    return bytes.subarray(offset, (offset += length));
  }

  const rows: WrittenVideos[] = [];
  while (offset < bytes.length) {
    const source_id = take(readLength()).toString();
    const { buffer, byteOffset, length } = take(readLength() * VIDEO_BYTES);
    rows.push({ source_id, videos: new DataView(buffer, byteOffset, length) });
  }
  return rows;
}

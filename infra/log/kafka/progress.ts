import { auditPlaces, type Audited } from './audit.ts';
import { fingerprintOf } from './fingerprints.ts';
import type { Stretch } from './places.ts';
import { sentAtOf } from './records.ts';
import type { Share } from './shares.ts';

interface Steering {
  seek(partition: number, offset: number): void;
  fingerprintAt(partition: number, offset: number): Promise<string | undefined>;
}

export type Progress = ReturnType<typeof trackProgress>;

/** Keeps one consumer to its places. Of the methods that return a promise, only one may run at a time. */
export function trackProgress(audited: Audited, steering: Steering) {
  const inHand = new Set<Share>();
  const expected = new Map<number, number>();
  let assigned: number[] = [];
  let doubts = 0;

  async function audit(): Promise<void> {
    const settled = doubts;
    const verdicts = await auditPlaces(audited, {
      assigned,
      fetchedFrom: (partition) => [...inHand].find((share) => share.partition === partition)?.fetchedFrom,
      // Downloading a message of each partition is more than a routine audit is worth.
      fingerprintAt: async (partition, offset) => (settled > 0 ? steering.fingerprintAt(partition, offset) : undefined),
    });
    for (const { partition, next_offset, mustSeek } of verdicts) {
      if (mustSeek || !expected.has(partition)) expected.set(partition, next_offset);
      if (mustSeek) steering.seek(partition, next_offset);
    }
    doubts -= settled;
  }

  async function advance(stretches: Stretch[]): Promise<void> {
    await audited.places.advance(stretches);
    for (const { partition, first_offset, next_offset } of stretches) {
      // Markers are passed without being admitted, and must not hide a jump.
      if (expected.get(partition) === first_offset) expected.set(partition, next_offset);
    }
  }

  return {
    inHand,
    audit,
    /** The consumer looked away, and the topic may have changed meanwhile. */
    doubt: () => void doubts++,
    assign(partitions: number[]): void {
      assigned = partitions;
      expected.clear();
      doubts++;
    },
    /** The shares that skip nothing. The others will be fetched again, from the right offset. */
    async admit(shares: Share[]): Promise<Share[]> {
      if (shares.some(({ partition, fetchedFrom }) => expected.get(partition) !== fetchedFrom)) doubts++;
      if (doubts > 0) await audit();
      const admitted = shares.filter((share) => !share.isStale());
      for (const { partition, fetchedFrom } of admitted) expected.set(partition, fetchedFrom);
      return admitted;
    },
    pass: (shares: Share[]) => advance(shares.map(stretchOf)),
    /** For a batch of nothing but transaction markers and aborted messages. */
    passMarkers: (partition: number, first: number, last: number) =>
      advance([{ partition, first_offset: first, next_offset: last + 1, fingerprint: null, last_message_at: null }]),
  };
}

function stretchOf({ partition, messages, fetchedFrom, lastOffset }: Share): Stretch {
  const last = messages.at(-1);
  return {
    partition,
    first_offset: fetchedFrom,
    next_offset: lastOffset + 1,
    fingerprint: last && Number(last.offset) === lastOffset ? fingerprintOf(last) : null,
    last_message_at: last ? sentAtOf(last) : null,
  };
}

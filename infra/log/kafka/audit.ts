import type { Logger } from 'pino';
import type { FoundGap, Place, Places } from './places.ts';
import type { Extent, Topic } from './topic.ts';

export interface Audited {
  topic: Topic;
  groupId: string;
  places: Places;
  logger: Logger;
}

/** What a member of the group knows. */
interface Member {
  assigned: number[];
  /** Where the fetch began whose messages it holds, unhandled. */
  fetchedFrom(partition: number): number | undefined;
  fingerprintAt(partition: number, offset: number): Promise<string | undefined>;
}

export interface Verdict {
  partition: number;
  next_offset: number;
  /** The consumer is elsewhere, and must go to `next_offset`. */
  mustSeek: boolean;
}

/**
 * Holds a member's places against what Kafka has now, and records what is gone.
 * Left to itself, a consumer would go on from wherever it can, and tell no one.
 */
export async function auditPlaces(audited: Audited, member: Member): Promise<Verdict[]> {
  const { topic, groupId, places, logger } = audited;
  // In this order, since each follows the next upwards while the audit runs.
  const committed = await topic.committed(groupId);
  const known = await places.read();
  const extents = await topic.extents();

  const unknown = extents.filter(({ partition }) => !known.some((place) => place.partition === partition));
  if (unknown.length > 0) {
    await places.begin(
      unknown.map(({ partition, low }) => ({ partition, next_offset: committed.get(partition) ?? low })),
    );
    return auditPlaces(audited, member);
  }

  const found: FoundGap[] = [];
  const verdicts: Verdict[] = [];
  for (const place of known) {
    const { partition, next_offset } = place;
    const extent = extents.find((candidate) => candidate.partition === partition);
    if (extent && !member.assigned.includes(partition)) continue;
    // A topic that was made anew may have fewer partitions.
    const gap = await findGap(place, extent ?? { partition, low: 0, high: 0 }, member);
    if (gap) found.push(gap);
    const isAhead = Math.max(committed.get(partition) ?? 0, member.fetchedFrom(partition) ?? 0) > next_offset;
    if (extent)
      verdicts.push({
        partition,
        next_offset: gap?.resume_offset ?? next_offset,
        mustSeek: isAhead || gap !== undefined,
      });
  }
  for (const gap of found.length > 0 ? await places.recordGaps(found) : []) {
    logger.error({ topic: topic.name, groupId, ...gap }, 'Kafka no longer has messages that were not read');
  }
  return verdicts;
}

async function findGap(place: Place, { low, high }: Extent, member: Member): Promise<FoundGap | undefined> {
  const { partition, next_offset, fingerprint } = place;
  const gap = { partition, first_offset: next_offset, resume_offset: low };
  if (next_offset < low) {
    const isInHand = (member.fetchedFrom(partition) ?? Infinity) <= next_offset;
    return isInHand ? undefined : { ...gap, cause: 'EXPIRED', last_offset: low - 1 };
  }
  const holdsAnother = async () =>
    fingerprint !== null &&
    next_offset > low &&
    ((await member.fingerprintAt(partition, next_offset - 1)) ?? fingerprint) !== fingerprint;
  return next_offset > high || (await holdsAnother()) ? { ...gap, cause: 'REPLACED', last_offset: null } : undefined;
}

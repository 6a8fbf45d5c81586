import type { Kafka } from 'kafkajs';
import { toRecord } from './records.ts';
import type { Topic } from './topic.ts';
import type { Bookmark, LogRecord } from '../log.ts';

interface Range {
  from: number;
  to: number;
}

const HEARTBEAT_MS = 1000;
const FETCH_WAIT_MS = 250;

/** Marks, in each partition, the first message that some group has yet to handle. */
export async function markUnread(kafka: Kafka, topic: Topic, groupIds: string[]): Promise<Bookmark> {
  const committed = await Promise.all(groupIds.map((groupId) => topic.committed(groupId)));
  return {
    async untilNow() {
      const ranges = new Map<number, Range>();
      for (const { partition, low, high } of await topic.extents()) {
        const from = Math.max(low, Math.min(...committed.map((places) => places.get(partition) ?? 0)));
        if (from < high) ranges.set(partition, { from, to: high });
      }
      return async (handle) => (ranges.size > 0 ? readRanges(kafka, topic.name, ranges, handle) : undefined);
    },
  };
}

async function readRanges(
  kafka: Kafka,
  topic: string,
  ranges: Map<number, Range>,
  handle: (records: LogRecord[]) => Promise<void>,
): Promise<void> {
  // kafkajs reads only as a member of a group. This one commits nothing.
  const consumer = kafka.consumer({
    groupId: `${topic}.backup`,
    heartbeatInterval: HEARTBEAT_MS,
    maxWaitTimeInMs: FETCH_WAIT_MS,
    allowAutoTopicCreation: false,
    retry: { retries: 5, restartOnFailure: async () => false },
  });
  const left = new Map([...ranges].map(([partition, range]) => [partition, { ...range }]));
  let end: (failure?: unknown) => void = () => {};
  const ended = new Promise<unknown>((resolve) => (end = resolve));
  let hasFailed = false;

  consumer.on(consumer.events.CRASH, ({ payload }) => end(payload.error));
  // Having committed nothing, it would begin anew after each join.
  consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
    const assigned = payload.memberAssignment[topic] ?? [];
    if ([...left.keys()].some((partition) => !assigned.includes(partition))) {
      return end(new Error(`Another consumer is in the group ${topic}.backup. Try again in a minute.`));
    }
    for (const [partition, { from }] of left) consumer.seek({ topic, partition, offset: String(from) });
    const partitions = assigned.filter((partition) => !left.has(partition));
    if (partitions.length > 0) consumer.pause([{ topic, partitions }]);
  });
  // Unlike the handler, this also comes for a batch of nothing but transaction markers.
  consumer.on(consumer.events.END_BATCH_PROCESS, ({ payload: { partition, lastOffset } }) => {
    const range = left.get(partition);
    if (!range || hasFailed) return;
    range.from = Math.max(range.from, Number(lastOffset) + 1);
    if (range.from < range.to) return;
    left.delete(partition);
    consumer.pause([{ topic, partitions: [partition] }]);
    if (left.size === 0) end();
  });

  try {
    await consumer.connect();
    await consumer.subscribe({ topics: [topic], fromBeginning: true });
    await consumer.run({
      autoCommit: false,
      async eachBatch({ batch, heartbeat }) {
        const range = left.get(batch.partition);
        if (!range || hasFailed) return;
        const wanted = batch.messages.filter(({ offset }) => Number(offset) >= range.from && Number(offset) < range.to);
        const heartbeats = setInterval(() => void heartbeat().catch(() => undefined), HEARTBEAT_MS);
        try {
          if (wanted.length > 0) await handle(wanted.map(toRecord));
        } catch (error) {
          hasFailed = true;
          end(error);
        } finally {
          clearInterval(heartbeats);
        }
      },
    });
    const failure = await ended;
    if (failure) throw failure;
  } finally {
    await consumer.disconnect();
  }
}

import { setImmediate as yieldToEventLoop, setTimeout as sleep } from 'node:timers/promises';
import kafkajs, {
  type Batch,
  type Cluster,
  type Consumer,
  type EachBatchHandler,
  type EachBatchPayload,
  type Kafka,
  type KafkaMessage,
} from 'kafkajs';
import PQueue from 'p-queue';
import { SECOND } from '../../../core/clock.ts';
import { reportFailure, retryPauseMs, startLoop } from '../../background-loop.ts';
import { batchesOf } from '../../batches.ts';
import type { LogRecord, Subscription } from '../log.ts';
import type { Pace } from '../pace.ts';
import { sentAtOf, toRecord } from './client.ts';
import { checkOffsets, type ConsumerGroup, type HandledRange } from './offsets.ts';
import { fetchFingerprint, fingerprintOf } from './topic.ts';

// Large, since each call leaves parts in ClickHouse that must be merged.
const HANDLER_LIMITS = { items: 5000, size: 48 * 1024 * 1024 };
// How long a killed process keeps its partitions from its successor.
const SESSION_TIMEOUT_MS = 9000;
const HEARTBEAT_MS = 1000;
// A fetch returns as soon as there is a message, so this only bounds how long stopping takes.
const FETCH_WAIT_MS = 250;
const PARTITIONS_AT_ONCE = 32;
// Any sign of trouble has the offsets checked at once. The regular check finds a gap that no message follows.
const CHECK_INTERVAL_MS = 30 * SECOND;
// After a delivery this long the offsets are checked, since the topic may have been replaced meanwhile.
const LONG_DELIVERY_MS = 5 * SECOND;

interface Reading extends ConsumerGroup {
  /** The name of its background loop. */
  name: string;
  handle: (records: LogRecord[]) => Promise<void>;
  pace: Pace | undefined;
}

interface Session {
  progress: Progress;
  /** Deliveries and checks of the offsets run one at a time. */
  queue: PQueue;
  checkSoon(): void;
  stopping: AbortSignal;
}

/** Reads the topic as a member of the group, with a new consumer whenever one crashes. */
export const startKafkaReader = (kafka: Kafka, reading: Reading): Subscription =>
  startLoop({ name: reading.name, idleMs: 0, logger: reading.logger }, async (stopping) => {
    await reading.topic.ensure();
    if (!stopping.aborted) await consume(kafka, reading, stopping);
    return false;
  });

async function consume(kafka: Kafka, reading: Reading, stopping: AbortSignal): Promise<void> {
  const { name, groupId, logger } = reading;
  const topic = reading.topic.name;
  const { consumer, fingerprintAt } = createConsumer(kafka, groupId, topic);
  const seek = (partition: number, offset: number) => consumer.seek({ topic, partition, offset: String(offset) });
  const progress = trackProgress(reading, { seek, fingerprintAt });
  const queue = new PQueue({ concurrency: 1 });
  let hasJoined = false;
  const checking = startLoop({ name, idleMs: CHECK_INTERVAL_MS, logger }, async () => {
    if (hasJoined) await queue.add(progress.check);
    return false;
  });

  consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
    hasJoined = true;
    progress.assign(payload.memberAssignment[topic] ?? []);
    checking.wake();
  });
  consumer.on(consumer.events.END_BATCH_PROCESS, ({ payload: { batchSize, partition, firstOffset, lastOffset } }) => {
    if (batchSize > 0) return;
    // The batch held only transaction markers. If storing that fails, the next check seeks back to them.
    queue
      .add(() => progress.storeMarkers(partition, Number(firstOffset ?? lastOffset), Number(lastOffset)))
      .catch(progress.requireCheck);
  });
  let onStop = () => {};
  const ended = new Promise<Error | undefined>((resolve) => {
    onStop = () => resolve(undefined);
    consumer.on(consumer.events.CRASH, ({ payload }) => resolve(payload.error));
  });
  stopping.addEventListener('abort', onStop);
  try {
    await consumer.connect();
    await consumer.subscribe({ topics: [topic], fromBeginning: true });
    await consumer.run({
      eachBatch: batchHandlerOf(reading, { progress, queue, checkSoon: () => checking.wake(), stopping }),
      eachBatchAutoResolve: false,
      // Without a threshold, a batch of nothing but transaction markers is passed but never committed.
      autoCommitThreshold: 1,
      partitionsConsumedConcurrently: PARTITIONS_AT_ONCE,
    });
    const crash = await ended;
    if (crash) throw crash;
  } finally {
    stopping.removeEventListener('abort', onStop);
    await checking.stop();
    await consumer.disconnect();
    await queue.onIdle();
  }
}

function createConsumer(kafka: Kafka, groupId: string, topic: string) {
  let connections: Cluster;
  const consumer: Consumer = kafka.consumer({
    groupId,
    sessionTimeout: SESSION_TIMEOUT_MS,
    heartbeatInterval: HEARTBEAT_MS,
    maxWaitTimeInMs: FETCH_WAIT_MS,
    allowAutoTopicCreation: false,
    // kafkajs restarts after only some crashes, so all are left to the loop.
    retry: { retries: 5, restartOnFailure: async () => false },
    // The default assigner, wrapped because kafkajs shows only assigners the connections that fingerprints need.
    partitionAssigners: [
      (parts) => {
        connections = parts.cluster;
        return kafkajs.PartitionAssigners.roundRobin(parts);
      },
    ],
  });
  const fingerprintAt = (partition: number, offset: number) =>
    fetchFingerprint(connections, { topic, partition, offset });
  return { consumer, fingerprintAt };
}

// kafkajs hands over each partition's batch of a fetch separately. They are gathered into few, large handler calls.
function batchHandlerOf({ name, handle, pace, logger }: Reading, session: Session): EachBatchHandler {
  const { progress, stopping } = session;
  let gathering: { batches: PartitionBatch[]; delivered: Promise<void> } | undefined;
  let failures = 0;

  async function deliverAndRest(batches: PartitionBatch[], payload: EachBatchPayload): Promise<void> {
    // A refused heartbeat means a rebalance, which kafkajs finds by itself after the batch.
    const heartbeats = setInterval(() => void payload.heartbeat().catch(() => undefined), HEARTBEAT_MS);
    try {
      const records = await session.queue.add(() => deliver(batches, payload));
      // Before this broker's next fetch, so that it brings all that came meanwhile. Outside the queue, or each broker
      // would also wait through the rests of the others.
      await pace?.rest(records, stopping, () => commitAsMember(payload));
    } finally {
      clearInterval(heartbeats);
    }
  }

  /** Gives the records of the last handler call, or none if it did not get to the end. */
  async function deliver(batches: PartitionBatch[], payload: EachBatchPayload): Promise<LogRecord[]> {
    const startedAt = performance.now();
    try {
      await yieldToEventLoop();
      gathering = undefined;
      let records: LogRecord[] = [];
      for (const [index, call] of splitIntoCalls(await progress.admit(batches), HANDLER_LIMITS).entries()) {
        if (stopping.aborted || (index > 0 && !(await commitAsMember(payload)))) return [];
        records = call.flatMap(({ messages }) => messages.map(toRecord));
        await handle(records);
        await progress.storeHandled(call);
        // What is left unresolved is not committed, and the next fetch brings it again.
        for (const { resolve, lastOffset } of call) resolve(String(lastOffset));
        failures = 0;
      }
      return records;
    } catch (err) {
      reportFailure(logger, name, err);
      await sleep(retryPauseMs(failures++), undefined, { signal: stopping }).catch(() => undefined);
      return [];
    } finally {
      for (const batch of batches) progress.unhandled.delete(batch);
      if (failures > 0 || performance.now() - startedAt > LONG_DELIVERY_MS) {
        progress.requireCheck();
        session.checkSoon();
      }
    }
  }

  return async (payload) => {
    const { resolveOffset, isStale } = payload;
    if (!gathering) {
      const batches: PartitionBatch[] = [];
      gathering = { batches, delivered: deliverAndRest(batches, payload) };
    }
    // kafkajs's types leave out where the fetch began.
    const { partition, messages, fetchedOffset } = payload.batch as Batch & { fetchedOffset: string };
    const batch = {
      partition,
      messages,
      fetchedFrom: Number(fetchedOffset),
      lastOffset: Number(payload.batch.lastOffset()),
      isStale,
      resolve: resolveOffset,
    };
    gathering.batches.push(batch);
    progress.unhandled.add(batch);
    await gathering.delivered;
  };
}

/** Commits what is handled of a long fetch, and says whether to go on, so that a rebalance need not wait for its end. */
async function commitAsMember(payload: EachBatchPayload): Promise<boolean> {
  try {
    await payload.commitOffsetsIfNecessary();
    await payload.heartbeat();
    return true;
  } catch {
    // kafkajs meets the same refusal after the batch, and joins again.
    return false;
  }
}

/** What a fetch brought from one partition, or a piece of that. */
interface PartitionBatch {
  partition: number;
  messages: KafkaMessage[];
  fetchedFrom: number;
  /** It may be that of a transaction marker. */
  lastOffset: number;
  /** The consumer has since sought another offset of the partition. */
  isStale: () => boolean;
  /** Lets the consumer commit this offset and go on after it. */
  resolve: (offset: string) => void;
}

/** Cuts batches into what one handler call takes. The pieces of a batch cover its offsets without a hole. */
function splitIntoCalls(batches: PartitionBatch[], limits: { size: number; items: number }): PartitionBatch[][] {
  const all = batches.flatMap((batch) => batch.messages.map((message) => ({ batch, message })));
  const latestPieces = new Map<PartitionBatch, PartitionBatch>();
  return [...batchesOf(all, ({ message }) => message.value?.length ?? 0, limits)].map((call) => {
    const pieces = new Map<PartitionBatch, PartitionBatch>();
    for (const { batch, message } of call) {
      let piece = pieces.get(batch);
      if (!piece) {
        const before = latestPieces.get(batch);
        piece = { ...batch, messages: [], fetchedFrom: before ? before.lastOffset + 1 : batch.fetchedFrom };
        pieces.set(batch, piece);
        latestPieces.set(batch, piece);
      }
      piece.messages.push(message);
      piece.lastOffset = message === batch.messages.at(-1) ? batch.lastOffset : Number(message.offset);
    }
    return [...pieces.values()];
  });
}

interface ConsumerControls {
  seek(partition: number, offset: number): void;
  fingerprintAt(partition: number, offset: number): Promise<string | undefined>;
}

type Progress = ReturnType<typeof trackProgress>;

/** Keeps one consumer at its stored offsets. Of the methods that return a promise, only one may run at a time. */
function trackProgress(group: ConsumerGroup, consumer: ConsumerControls) {
  const unhandled = new Set<PartitionBatch>();
  // By partition, the offset at which the next fetch should begin.
  const expected = new Map<number, number>();
  let assigned: number[] = [];
  let reasonsToCheck = 0;

  async function check(): Promise<void> {
    const reasons = reasonsToCheck;
    const checked = await checkOffsets(group, {
      assigned,
      fetchedFrom: (partition) => [...unhandled].find((batch) => batch.partition === partition)?.fetchedFrom,
      // The regular check skips fingerprints, which cost the download of a message from each partition.
      fingerprintAt: async (partition, offset) => (reasons > 0 ? consumer.fingerprintAt(partition, offset) : undefined),
    });
    for (const { partition, next_offset, mustSeek } of checked) {
      if (mustSeek || !expected.has(partition)) expected.set(partition, next_offset);
      if (mustSeek) consumer.seek(partition, next_offset);
    }
    reasonsToCheck -= reasons;
  }

  async function advance(ranges: HandledRange[]): Promise<void> {
    await group.offsets.advance(ranges);
    for (const { partition, first_offset, next_offset } of ranges) {
      // Transaction markers do not go through `admit`, so a jump before them must still be found by the next batch.
      if (expected.get(partition) === first_offset) expected.set(partition, next_offset);
    }
  }

  return {
    unhandled,
    check,
    /** Has the offsets and fingerprints checked before the next delivery, since the topic may have changed. */
    requireCheck: () => void reasonsToCheck++,
    assign(partitions: number[]): void {
      assigned = partitions;
      expected.clear();
      reasonsToCheck++;
    },
    /** Gives the batches that skip no offset. The others will be fetched again, from the right offset. */
    async admit(batches: PartitionBatch[]): Promise<PartitionBatch[]> {
      if (batches.some(({ partition, fetchedFrom }) => expected.get(partition) !== fetchedFrom)) reasonsToCheck++;
      if (reasonsToCheck > 0) await check();
      const admitted = batches.filter((batch) => !batch.isStale());
      for (const { partition, fetchedFrom } of admitted) expected.set(partition, fetchedFrom);
      return admitted;
    },
    storeHandled: (batches: PartitionBatch[]) => advance(batches.map(rangeOf)),
    /** For a batch of nothing but transaction markers and aborted messages. */
    storeMarkers: (partition: number, first: number, last: number) =>
      advance([{ partition, first_offset: first, next_offset: last + 1, fingerprint: null, last_message_at: null }]),
  };
}

function rangeOf({ partition, messages, fetchedFrom, lastOffset }: PartitionBatch): HandledRange {
  const last = messages.at(-1);
  return {
    partition,
    first_offset: fetchedFrom,
    next_offset: lastOffset + 1,
    fingerprint: last && Number(last.offset) === lastOffset ? fingerprintOf(last) : null,
    last_message_at: last ? sentAtOf(last) : null,
  };
}

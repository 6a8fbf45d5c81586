import { setImmediate as yieldToEventLoop, setTimeout as sleep } from 'node:timers/promises';
import kafkajs, {
  type Batch,
  type Cluster,
  type Consumer,
  type EachBatchHandler,
  type EachBatchPayload,
  type Kafka,
} from 'kafkajs';
import { SECOND } from '../../../core/clock.ts';
import { reportFailure, retryPauseMs, startLoop } from '../../background-loop.ts';
import type { Audited } from './audit.ts';
import { fetchFingerprint } from './fingerprints.ts';
import { trackProgress, type Progress } from './progress.ts';
import { toRecord } from './records.ts';
import { servingsOf, type Share } from './shares.ts';
import type { LogRecord, Subscription } from '../log.ts';
import { createNamedMutex } from '../../named-mutex.ts';

// Large, since each call leaves parts in ClickHouse that must be merged.
const HANDLER_LIMITS = { items: 5000, bytes: 48 * 1024 * 1024 };
// How long a killed process keeps its partitions from its successor.
const SESSION_TIMEOUT_MS = 9000;
const HEARTBEAT_MS = 1000;
// A fetch returns as soon as there is a message, so this only bounds how long stopping takes.
const FETCH_WAIT_MS = 250;
const PARTITIONS_AT_ONCE = 32;
// Every sign of trouble brings an audit at once. This is for a gap that no message follows.
const AUDIT_INTERVAL_MS = 30 * SECOND;
// Long enough for the topic to be replaced between two fetches.
const LONG_DELIVERY_MS = 5 * SECOND;

interface Reading extends Audited {
  /** Of its background loop. */
  name: string;
  handle: (records: LogRecord[]) => Promise<void>;
}

interface Session {
  progress: Progress;
  inTurn<Result>(work: () => Promise<Result>): Promise<Result>;
  auditSoon(): void;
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
  const mutex = createNamedMutex();
  const inTurn: Session['inTurn'] = (work) => mutex(groupId, work);
  let hasJoined = false;
  const auditing = startLoop({ name, idleMs: AUDIT_INTERVAL_MS, logger }, async () => {
    if (hasJoined) await inTurn(progress.audit);
    return false;
  });

  consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
    hasJoined = true;
    progress.assign(payload.memberAssignment[topic] ?? []);
    auditing.wake();
  });
  consumer.on(consumer.events.END_BATCH_PROCESS, ({ payload: { batchSize, partition, firstOffset, lastOffset } }) => {
    if (batchSize > 0) return;
    // Should this fail, the next audit sends the consumer back over them.
    inTurn(() => progress.passMarkers(partition, Number(firstOffset ?? lastOffset), Number(lastOffset))).catch(
      progress.doubt,
    );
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
      eachBatch: batchHandlerOf(reading, { progress, inTurn, auditSoon: () => auditing.wake(), stopping }),
      eachBatchAutoResolve: false,
      // Without a threshold, a batch of nothing but transaction markers is passed but never committed.
      autoCommitThreshold: 1,
      partitionsConsumedConcurrently: PARTITIONS_AT_ONCE,
    });
    const crash = await ended;
    if (crash) throw crash;
  } finally {
    stopping.removeEventListener('abort', onStop);
    await auditing.stop();
    await consumer.disconnect();
    await inTurn(async () => {});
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
    // The default assigner. Only an assigner is shown the connections, through which one message can be fetched.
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

// kafkajs hands over each partition's share of a fetch separately. They are gathered into few, large handler calls.
function batchHandlerOf({ name, handle, logger }: Reading, session: Session): EachBatchHandler {
  const { progress, stopping } = session;
  let gathering: { shares: Share[]; delivered: Promise<void> } | undefined;
  let failures = 0;

  async function deliver(shares: Share[], payload: EachBatchPayload): Promise<void> {
    // A refused heartbeat means a rebalance, which kafkajs finds by itself after the batch.
    const heartbeats = setInterval(() => void payload.heartbeat().catch(() => undefined), HEARTBEAT_MS);
    const startedAt = performance.now();
    try {
      await yieldToEventLoop();
      gathering = undefined;
      for (const [index, serving] of servingsOf(await progress.admit(shares), HANDLER_LIMITS).entries()) {
        if (stopping.aborted || (index > 0 && !(await commitAsMember(payload)))) return;
        await handle(serving.flatMap(({ messages }) => messages.map(toRecord)));
        await progress.pass(serving);
        // What is left unresolved is not committed, and the next fetch brings it again.
        for (const { resolve, lastOffset } of serving) resolve(String(lastOffset));
        failures = 0;
      }
    } catch (err) {
      reportFailure(logger, name, err);
      await sleep(retryPauseMs(failures++), undefined, { signal: stopping }).catch(() => undefined);
    } finally {
      clearInterval(heartbeats);
      for (const share of shares) progress.inHand.delete(share);
      if (failures > 0 || performance.now() - startedAt > LONG_DELIVERY_MS) {
        progress.doubt();
        session.auditSoon();
      }
    }
  }

  return async (payload) => {
    const { batch, resolveOffset, isStale } = payload;
    if (!gathering) {
      const shares: Share[] = [];
      gathering = { shares, delivered: session.inTurn(() => deliver(shares, payload)) };
    }
    // kafkajs's types leave out where the fetch began.
    const { partition, messages, fetchedOffset } = batch as Batch & { fetchedOffset: string };
    const share = {
      partition,
      messages,
      fetchedFrom: Number(fetchedOffset),
      lastOffset: Number(batch.lastOffset()),
      isStale,
      resolve: resolveOffset,
    };
    gathering.shares.push(share);
    progress.inHand.add(share);
    await gathering.delivered;
  };
}

/** Keeps what a long fetch has achieved so far, and says whether to go on: a rebalance must not wait for its end. */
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

import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs, { type Kafka, type Producer } from 'kafkajs';
import type { Logger } from 'pino';
import { sumOf } from '../../../core/collections.ts';
import { AppError, messageOf } from '../../../core/errors.ts';
import { batchesOf } from '../../batches.ts';
import { StoreDownError, watchForSilence } from '../../outage.ts';
import {
  LOG_READERS,
  type Bookmark,
  type Log,
  type LogMessage,
  type LogReader,
  type LogRecord,
  type Subscription,
} from '../log.ts';
import { createPace, type Pace } from '../pace.ts';
import { expectCopyOf } from '../read-report.ts';
import { createKafka, protocolErrorOf, toRecord, type KafkaConnection } from './client.ts';
import { storedOffsetsOf, type OffsetStorage } from './offsets.ts';
import { startKafkaReader } from './reader.ts';
import { MAX_MESSAGE_BYTES, topicOf, type Watermarks, type Replication, type Topic } from './topic.ts';

// Under the 1 MB that a topic created by someone else allows by default.
const SEND_BYTES = 900 * 1024;
const RECORD_OVERHEAD_BYTES = 32;
const ALL_REPLICAS = -1;
const WAIT_POLL_MS = 25;

/** The log as a Kafka topic, with a consumer group for each reader. */
export async function openKafkaLog(
  { topic: name, replication, ...connection }: KafkaConnection & { topic: string; replication?: Replication },
  logger: Logger,
  storage: OffsetStorage,
): Promise<Log> {
  const kafka = createKafka(connection, logger);
  const admin = kafka.admin();
  const producer = kafka.producer({
    allowAutoTopicCreation: false,
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  });
  const topic = topicOf(kafka, admin, name, replication);
  const watch = watchForSilence('log', () => admin.describeCluster().then(() => true));
  const subscriptions = new Set<Subscription>();
  const paces = new Map<LogReader, Pace>();
  const groupOf = (reader: LogReader) => `${name}.${reader}`;

  const ask = <Result>(question: () => Promise<Result>) =>
    watch.guard(() =>
      question().catch((error: unknown) => {
        throw new StoreDownError('log', error);
      }),
    );

  async function close(): Promise<void> {
    await Promise.all([...subscriptions].map((subscription) => subscription.stop()));
    watch.stop();
    await Promise.all([producer.disconnect(), admin.disconnect()]);
  }

  async function lagBehind(watermarks: Watermarks[], reader: LogReader): Promise<number> {
    const committed = await ask(() => topic.committed(groupOf(reader)));
    // What retention has deleted will never be read, so a reader's offset is at least the partition's start.
    return watermarks.reduce(
      (lag, { partition, low, high }) => lag + Math.max(0, high - Math.max(low, committed.get(partition) ?? 0)),
      0,
    );
  }

  async function waitForReader(reader: LogReader, signal: AbortSignal): Promise<void> {
    paces.get(reader)?.hurry();
    const watermarks = await ask(topic.watermarks);
    while ((await lagBehind(watermarks, reader)) > 0) {
      paces.get(reader)?.hurry();
      await sleep(WAIT_POLL_MS, undefined, { signal });
    }
  }

  try {
    await admin.connect();
    await topic.ensure();
    const replicas = replication && (await topic.replicas());
    if (replicas !== replication?.factor)
      logger.warn({ topic: name, replicas }, 'The topic exists with other replication than is set, and keeps its own');
    await producer.connect();
  } catch (error) {
    await close();
    const message = `Cannot open the Kafka topic ${name} at ${connection.brokers.join(', ')}: ${messageOf(error)}`;
    throw new AppError('unavailable', 'LOG_UNAVAILABLE', message);
  }

  return {
    async append(messages) {
      for (const { value } of messages) expectCopyOf(value);
      // One after another, to keep the order of a key.
      for (const batch of batchesOf(messages, bytesOf, { size: SEND_BYTES }))
        await watch.guard(() => send(producer, name, batch));
    },
    async subscribe(reader, handle, { isPaced = false } = {}) {
      const pace = isPaced ? createPace() : undefined;
      if (pace) paces.set(reader, pace);
      const offsets = storedOffsetsOf(storage, name, reader);
      const reading = { name: `${reader} reader`, topic, groupId: groupOf(reader), offsets, handle, pace, logger };
      const subscription = startKafkaReader(kafka, reading);
      subscriptions.add(subscription);
      return { stop: () => subscription.stop().finally(() => subscriptions.delete(subscription)) };
    },
    waitForReader,
    lag: async (reader) => lagBehind(await ask(topic.watermarks), reader),
    ping: async () => void (await ask(() => admin.fetchTopicOffsets(name))),
    markUnread: () => markUnread(kafka, topic, LOG_READERS.map(groupOf)),
    close,
  };
}

const bytesOf = ({ key, value, headers }: LogMessage) =>
  value.length + Buffer.byteLength(key + JSON.stringify(headers)) + RECORD_OVERHEAD_BYTES;

// LZ4 costs far less, but gzip may bring a large report under a topic's limit.
const compressionOf = (batch: LogMessage[]) =>
  sumOf(batch, bytesOf) > SEND_BYTES ? kafkajs.CompressionTypes.GZIP : kafkajs.CompressionTypes.LZ4;

async function send(producer: Producer, topic: string, batch: LogMessage[]): Promise<void> {
  const messages = batch.map(({ key, value, headers }) => ({
    key,
    value: Buffer.from(value.buffer, value.byteOffset, value.length),
    headers,
  }));
  try {
    await producer.send({ topic, messages, acks: ALL_REPLICAS, compression: compressionOf(batch) });
  } catch (error) {
    const refusal = protocolErrorOf(error);
    if (refusal === undefined) throw new StoreDownError('log', error);
    if (!/^(MESSAGE|RECORD_LIST)_TOO_LARGE$/.test(refusal)) {
      const message = `Kafka did not confirm the reports (${messageOf(error)}). It is safe to send them again.`;
      throw new AppError('unavailable', 'LOG_UNAVAILABLE', message);
    }
    // A topic may allow even less than the default.
    if (batch.length > 1) {
      const half = Math.ceil(batch.length / 2);
      await send(producer, topic, batch.slice(0, half));
      return send(producer, topic, batch.slice(half));
    }
    const message =
      `Report ${batch[0]?.key} is larger than the Kafka topic ${topic} allows. ` +
      `Raise the topic's max.message.bytes to ${MAX_MESSAGE_BYTES}, then send the request again.`;
    throw new AppError('too_large', 'REPORT_TOO_LARGE', message);
  }
}

interface Range {
  from: number;
  to: number;
}

const HEARTBEAT_MS = 1000;
const FETCH_WAIT_MS = 250;

/** Bookmarks, in each partition, the first message that some group has yet to handle. */
async function markUnread(kafka: Kafka, topic: Topic, groupIds: string[]): Promise<Bookmark> {
  const committed = await Promise.all(groupIds.map((groupId) => topic.committed(groupId)));
  return {
    async untilNow() {
      const ranges = new Map<number, Range>();
      for (const { partition, low, high } of await topic.watermarks()) {
        const from = Math.max(low, Math.min(...committed.map((offsets) => offsets.get(partition) ?? 0)));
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

import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs, { type Admin, type Producer } from 'kafkajs';
import type { Logger } from 'pino';
import { AppError, messageOf } from '../core/errors.ts';
import { MAX_REPORT_BYTES } from '../core/run-report.ts';
import { markUnread } from './kafka-backlog.ts';
import { batchesOf } from './kafka-batches.ts';
import { createKafka, protocolErrorOf, type KafkaConnection } from './kafka-client.ts';
import type { PlaceKeeping } from './kafka-places.ts';
import { startKafkaReader, toRecord } from './kafka-reader.ts';
import { LOG_READERS, type Log, type LogMessage, type LogReader, type Subscription } from './log.ts';

const PARTITIONS = 6;
const MAX_MESSAGE_BYTES = MAX_REPORT_BYTES + 1024 * 1024;
// Under the 1 MB that a topic created by someone else allows by default.
const SEND_BYTES = 900 * 1024;
const RECORD_OVERHEAD_BYTES = 32;
const ALL_REPLICAS = -1;
const WAIT_POLL_MS = 25;
const SETTLING = { errors: /LEADER|UNKNOWN_TOPIC|COORDINATOR|LOAD_IN_PROGRESS/, pauseMs: 100, attempts: 100 };

/** The log as a Kafka topic, with a consumer group for each reader. */
export async function openKafkaLog(
  { topic, ...connection }: KafkaConnection & { topic: string },
  logger: Logger,
  _keeping?: PlaceKeeping,
): Promise<Log> {
  const kafka = createKafka(connection, logger);
  const admin = kafka.admin();
  const producer = kafka.producer({
    allowAutoTopicCreation: false,
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  });
  const subscriptions = new Set<Subscription>();
  const groupOf = (reader: LogReader) => `${topic}.${reader}`;
  const fetchEnds = () => onceSettled(() => admin.fetchTopicOffsets(topic));

  async function close(): Promise<void> {
    await Promise.all([...subscriptions].map((subscription) => subscription.stop()));
    await Promise.all([producer.disconnect(), admin.disconnect()]);
  }

  async function lagBehind(ends: { partition: number; low: string; high: string }[], reader: LogReader) {
    const [committed] = await onceSettled(() => admin.fetchOffsets({ groupId: groupOf(reader), topics: [topic] }));
    const places = new Map(committed?.partitions.map(({ partition, offset }) => [partition, Number(offset)]));
    // What retention has deleted will never be read, so a reader's place is at least the partition's start.
    return ends.reduce(
      (lag, { partition, low, high }) =>
        lag + Math.max(0, Number(high) - Math.max(Number(low), places.get(partition) ?? 0)),
      0,
    );
  }

  try {
    await admin.connect();
    await ensureTopic(admin, topic);
    await producer.connect();
  } catch (error) {
    await close();
    const message = `Cannot open the Kafka topic ${topic} at ${connection.brokers.join(', ')}: ${messageOf(error)}`;
    throw new AppError('unavailable', 'LOG_UNAVAILABLE', message);
  }

  return {
    async append(messages) {
      // One after another, to keep the order of a key.
      for (const batch of batchesOf(messages, bytesOf, { bytes: SEND_BYTES })) await send(producer, topic, batch);
    },
    async subscribe(reader, handle) {
      const subscription = startKafkaReader(kafka, { topic, groupId: groupOf(reader), handle, logger });
      subscriptions.add(subscription);
      return { stop: () => subscription.stop().finally(() => subscriptions.delete(subscription)) };
    },
    async waitForReader(reader, signal) {
      const ends = await fetchEnds();
      while ((await lagBehind(ends, reader)) > 0) await sleep(WAIT_POLL_MS, undefined, { signal });
    },
    lag: async (reader) => lagBehind(await fetchEnds(), reader),
    ping: async () => void (await admin.fetchTopicOffsets(topic)),
    markUnread: () =>
      onceSettled(() => markUnread({ kafka, admin, topic, groupIds: LOG_READERS.map(groupOf), toRecord })),
    close,
  };
}

async function ensureTopic(admin: Admin, topic: string): Promise<void> {
  if (!(await admin.listTopics()).includes(topic)) {
    const configEntries = [{ name: 'max.message.bytes', value: String(MAX_MESSAGE_BYTES) }];
    // kafkajs's own wait for leaders fails while a new topic is not yet in the metadata.
    await admin.createTopics({ topics: [{ topic, numPartitions: PARTITIONS, configEntries }], waitForLeaders: false });
  }
  await onceSettled(() => admin.fetchTopicOffsets(topic));
}

// A new topic has no leaders, and a new or restarted broker no group coordinator, for a moment. kafkajs does not wait.
async function onceSettled<Result>(ask: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await ask();
    } catch (error) {
      if (attempt === SETTLING.attempts || !SETTLING.errors.test(protocolErrorOf(error) ?? '')) throw error;
      await sleep(SETTLING.pauseMs);
    }
  }
}

const bytesOf = ({ key, value, headers }: LogMessage) =>
  value.length + Buffer.byteLength(key + JSON.stringify(headers)) + RECORD_OVERHEAD_BYTES;

async function send(producer: Producer, topic: string, batch: LogMessage[]): Promise<void> {
  const messages = batch.map(({ key, value, headers }) => ({
    key,
    value: Buffer.from(value.buffer, value.byteOffset, value.length),
    headers,
  }));
  try {
    await producer.send({ topic, messages, acks: ALL_REPLICAS, compression: kafkajs.CompressionTypes.GZIP });
  } catch (error) {
    if (!/^(MESSAGE|RECORD_LIST)_TOO_LARGE$/.test(protocolErrorOf(error) ?? '')) {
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

import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs, { type Producer } from 'kafkajs';
import type { Logger } from 'pino';
import { AppError, messageOf } from '../../../core/errors.ts';
import { sumOf } from '../../../core/sum.ts';
import { paceAppends } from '../append-pacing.ts';
import { batchesOf } from '../../batches.ts';
import { markUnread } from './backlog.ts';
import { createKafka, protocolErrorOf, type KafkaConnection } from './client.ts';
import { placesOf, type PlaceKeeping } from './places.ts';
import { startKafkaReader } from './reader.ts';
import { MAX_MESSAGE_BYTES, topicOf, type Extent, type Replication } from './topic.ts';
import { LOG_READERS, type Log, type LogMessage, type LogReader, type Subscription } from '../log.ts';
import { StoreDownError, watchForSilence } from '../../outage.ts';

// Under the 1 MB that a topic created by someone else allows by default.
const SEND_BYTES = 900 * 1024;
const RECORD_OVERHEAD_BYTES = 32;
const ALL_REPLICAS = -1;
const WAIT_POLL_MS = 25;
const PACING_POLL_MS = 100;

/** The log as a Kafka topic, with a consumer group for each reader. */
export async function openKafkaLog(
  { topic: name, replication, ...connection }: KafkaConnection & { topic: string; replication?: Replication },
  logger: Logger,
  keeping: PlaceKeeping,
): Promise<Log> {
  const kafka = createKafka(connection, logger);
  const admin = kafka.admin();
  const producer = kafka.producer({
    allowAutoTopicCreation: false,
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  });
  const topic = topicOf(kafka, admin, name, replication);
  const watch = watchForSilence('log', () => admin.describeCluster().then(() => true));
  const subscriptions = new Map<Subscription, LogReader>();
  const groupOf = (reader: LogReader) => `${name}.${reader}`;

  const ask = <Result>(question: () => Promise<Result>) =>
    watch.guard(() =>
      question().catch((error: unknown) => {
        throw new StoreDownError('log', error);
      }),
    );

  async function close(): Promise<void> {
    await Promise.all([...subscriptions.keys()].map((subscription) => subscription.stop()));
    await pacing.stop();
    watch.stop();
    await Promise.all([producer.disconnect(), admin.disconnect()]);
  }

  async function lagBehind(extents: Extent[], reader: LogReader): Promise<number> {
    const committed = await ask(() => topic.committed(groupOf(reader)));
    // What retention has deleted will never be read, so a reader's place is at least the partition's start.
    return extents.reduce(
      (lag, { partition, low, high }) => lag + Math.max(0, high - Math.max(low, committed.get(partition) ?? 0)),
      0,
    );
  }

  async function waitForReader(reader: LogReader, signal?: AbortSignal, pollMs = WAIT_POLL_MS): Promise<void> {
    const extents = await ask(topic.extents);
    while ((await lagBehind(extents, reader)) > 0) await sleep(pollMs, undefined, { signal });
  }

  const pacing = paceAppends((signal) =>
    Promise.allSettled([...subscriptions.values()].map((reader) => waitForReader(reader, signal, PACING_POLL_MS))),
  );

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
    async append(messages, { isFromReader = false } = {}) {
      // One after another, to keep the order of a key.
      for (const batch of batchesOf(messages, bytesOf, { bytes: SEND_BYTES }))
        await watch.guard(() => send(producer, name, batch));
      if (!isFromReader) await pacing.afterAppending(sumOf(messages, ({ value }) => value.length));
    },
    async subscribe(reader, handle) {
      const places = placesOf(keeping, name, reader);
      const reading = { name: `${reader} reader`, topic, groupId: groupOf(reader), places, handle, logger };
      const subscription = startKafkaReader(kafka, reading);
      subscriptions.set(subscription, reader);
      return { stop: () => subscription.stop().finally(() => subscriptions.delete(subscription)) };
    },
    waitForReader,
    lag: async (reader) => lagBehind(await ask(topic.extents), reader),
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

import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Admin, Cluster, Kafka, KafkaMessage } from 'kafkajs';
import { SECOND } from '../../../core/clock.ts';
import { MAX_REPORT_BYTES } from '../../../core/report/run-report.ts';
import { protocolErrorOf } from './client.ts';

export const MAX_MESSAGE_BYTES = MAX_REPORT_BYTES + 1024 * 1024;
const PARTITIONS = 6;
const SETTLING = { errors: /LEADER|UNKNOWN_TOPIC|COORDINATOR|LOAD_IN_PROGRESS/, pauseMs: 100, limitMs: 20 * SECOND };

/** A partition holds the offsets from `low` to just before `high`. */
export interface Watermarks {
  partition: number;
  low: number;
  high: number;
}

/** For a topic that has to be created. What is unset is up to the brokers. */
export interface Replication {
  factor: number;
  minInSync?: number | undefined;
}

export interface Topic {
  name: string;
  /** Creates it if it is missing, and waits until it can be used. */
  ensure(): Promise<void>;
  /** The lowest number of replicas that any partition has. */
  replicas(): Promise<number>;
  watermarks: () => Promise<Watermarks[]>;
  /** The group's committed offset in each partition where it has one. */
  committed(groupId: string): Promise<Map<number, number>>;
}

export function topicOf(kafka: Kafka, admin: Admin, topic: string, replication?: Replication): Topic {
  async function watermarks(): Promise<Watermarks[]> {
    const partitions = await onceSettled(() => admin.fetchTopicOffsets(topic));
    return partitions.map(({ partition, low, high }) => ({ partition, low: Number(low), high: Number(high) }));
  }
  return {
    name: topic,
    watermarks,
    async ensure() {
      if (!(await admin.listTopics()).includes(topic)) await create(kafka, topic, replication);
      await watermarks();
    },
    async replicas() {
      const { topics } = await onceSettled(() => admin.fetchTopicMetadata({ topics: [topic] }));
      return Math.min(...topics.flatMap(({ partitions }) => partitions.map(({ replicas }) => replicas.length)));
    },
    async committed(groupId) {
      const [group] = await onceSettled(() => admin.fetchOffsets({ groupId, topics: [topic] }));
      const partitions = group?.partitions.filter(({ offset }) => Number(offset) >= 0);
      return new Map(partitions?.map(({ partition, offset }) => [partition, Number(offset)]));
    },
  };
}

// This needs a client of its own: one that knew the topic before it was deleted fails whenever it asks for metadata.
async function create(kafka: Kafka, topic: string, replication: Replication | undefined): Promise<void> {
  const admin = kafka.admin();
  const configEntries = [{ name: 'max.message.bytes', value: String(MAX_MESSAGE_BYTES) }];
  if (replication?.minInSync) configEntries.push({ name: 'min.insync.replicas', value: String(replication.minInSync) });
  const topics = [{ topic, numPartitions: PARTITIONS, replicationFactor: replication?.factor, configEntries }];
  try {
    await admin.connect();
    // kafkajs's own wait for leaders fails while a new topic is not yet in the metadata.
    await admin.createTopics({ topics, waitForLeaders: false });
  } catch (error) {
    // Its own message is only "Topic creation errors".
    throw error instanceof Error && 'errors' in error && Array.isArray(error.errors) ? error.errors[0] : error;
  } finally {
    await admin.disconnect();
  }
}

/** A new topic has no leaders, and a new or restarted broker no group coordinator, for a moment. kafkajs does not wait. */
async function onceSettled<Result>(ask: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + SETTLING.limitMs;
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      if (performance.now() > deadline || !SETTLING.errors.test(protocolErrorOf(error) ?? '')) throw error;
      await sleep(SETTLING.pauseMs);
    }
  }
}

interface Fetched {
  responses: { partitions: { messages: KafkaMessage[] }[] }[];
}

/** Tells a message from one that later took its offset. kafkajs cannot ask for a topic's id, nor for leader epochs. */
export const fingerprintOf = ({ timestamp, key }: KafkaMessage): string =>
  createHash('sha256')
    .update(`${timestamp} `)
    .update(key ?? '')
    .digest('base64');

/** The fingerprint of the message that the offset holds now. Undefined if compaction has removed it. */
export async function fetchFingerprint(
  cluster: Cluster,
  { topic, partition, offset }: { topic: string; partition: number; offset: number },
): Promise<string | undefined> {
  const [nodeId = ''] = Object.keys(cluster.findLeaderForPartitions(topic, [partition]));
  const broker = await cluster.findBroker({ nodeId });
  // However few bytes are asked for, the broker gives the whole first batch.
  const partitions = [{ partition, fetchOffset: String(offset), maxBytes: 1 }];
  const { responses } = (await broker.fetch({ maxWaitTime: 0, topics: [{ topic, partitions }] })) as Fetched;
  const message = responses[0]?.partitions[0]?.messages.find((fetched) => Number(fetched.offset) === offset);
  return message && fingerprintOf(message);
}

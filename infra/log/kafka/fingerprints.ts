import { createHash } from 'node:crypto';
import type { Cluster, KafkaMessage } from 'kafkajs';

interface Fetched {
  responses: { partitions: { messages: KafkaMessage[] }[] }[];
}

/** Tells a message from one that later took its offset. kafkajs cannot ask for a topic's id, nor for leader epochs. */
export const fingerprintOf = ({ timestamp, key }: KafkaMessage): string =>
  createHash('sha256')
    .update(`${timestamp} `)
    .update(key ?? '')
    .digest('base64');

/** Of the message that the offset holds now. Undefined if compaction has removed it. */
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

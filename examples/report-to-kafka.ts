import { createInterface } from 'node:readline';
import type { RunReport } from 'crawlbook/client';
import kafkajs from 'kafkajs';

const { KAFKA_BROKERS = '127.0.0.1:9092', KAFKA_TOPIC = 'crawlbook.run-reports' } = process.env;
const producer = new kafkajs.Kafka({ brokers: KAFKA_BROKERS.split(',') }).producer({
  createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  allowAutoTopicCreation: false,
});

await producer.connect();
try {
  for await (const line of createInterface({ input: process.stdin })) {
    if (!line.trim()) continue;
    const { run_id } = JSON.parse(line) as RunReport;
    await producer.send({
      topic: KAFKA_TOPIC,
      acks: -1,
      compression: kafkajs.CompressionTypes.GZIP,
      messages: [{ key: run_id, value: line }],
    });
  }
} finally {
  await producer.disconnect();
}

import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { testKafka, withKafkaAdmin } from '../support/adapters.ts';
import { message, openLog, readToEnd, textsOf } from '../support/storage.ts';

/** The log on a topic that an administrator created beforehand, with these settings. */
async function logOnTopic(settings = {}, numPartitions = 1) {
  const topic = `crawlbook_test_${randomUUID()}`;
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value }));
  await withKafkaAdmin((admin) =>
    admin.createTopics({ topics: [{ topic, numPartitions, configEntries }], waitForLeaders: false }),
  );
  const log = await openLog({ kafkaBrokers: process.env.TEST_KAFKA_BROKERS.split(','), kafkaTopic: topic });
  onTestFinished(async () => {
    await log.close();
    await withKafkaAdmin((admin) => admin.deleteTopics({ topics: [topic] }));
  });
  return { log, topic };
}

async function otherProducer(options = {}) {
  const producer = testKafka().producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner, ...options });
  await producer.connect();
  onTestFinished(() => producer.disconnect());
  return producer;
}

test.each(['1048588', '300000'])('fits batches to a topic that allows %s bytes', async (limit) => {
  const { log } = await logOnTopic({ 'max.message.bytes': limit });
  await log.append(Array.from({ length: 20 }, () => message('a', randomBytes(100_000))));
  await log.append([message('compressible', 'x'.repeat(4_000_000))]);
  await expect(log.append([message('run-7', randomBytes(1_100_000))])).rejects.toMatchObject({
    kind: 'too_large',
    message: expect.stringMatching(/run-7.*max\.message\.bytes/),
  });
  expect(await readToEnd(log, 'warehouse')).toHaveLength(21);
});

test.each(['snappy', 'lz4', 'zstd'])('reads what the broker stores as %s', async (codec) => {
  const { log } = await logOnTopic({ 'compression.type': codec });
  const texts = ['short', randomBytes(100_000).toString('hex')];
  await log.append(texts.map((text) => message('a', text)));
  expect(textsOf(await readToEnd(log, 'warehouse'))).toEqual(texts);
});

test('reads a message with no key, no value and a repeated header', async () => {
  const { log, topic } = await logOnTopic();
  const messages = [{ key: null, value: null, headers: { twice: ['a', 'b'] }, timestamp: '1700000000000' }];
  await (await otherProducer()).send({ topic, messages });
  expect(await readToEnd(log, 'warehouse')).toEqual([
    { key: '', value: Buffer.alloc(0), headers: { twice: 'b' }, timestamp: new Date(1700000000000) },
  ]);
});

test('passes transaction markers and aborted messages', async () => {
  const { log, topic } = await logOnTopic();
  const producer = await otherProducer({ transactionalId: topic, idempotent: true, maxInFlightRequests: 1 });
  const seen = [];
  for (const [ending, end] of [
    ['commit', 2],
    ['abort', 4],
  ]) {
    const transaction = await producer.transaction();
    await transaction.send({ topic, messages: [{ value: ending }] });
    await transaction[ending]();
    // The broker writes the marker after it has answered.
    const endOfTopic = () => withKafkaAdmin(async (admin) => Number((await admin.fetchTopicOffsets(topic))[0].high));
    await expect.poll(endOfTopic, { timeout: 30_000 }).toBe(end);
    seen.push(...textsOf(await readToEnd(log, 'warehouse')));
  }
  expect(seen).toEqual(['commit']);
  expect(await log.lag('warehouse')).toBe(0);
});

test('goes on from the oldest message when retention has passed the reader', async () => {
  const { log, topic } = await logOnTopic();
  await log.append([message('a', 'read')]);
  await readToEnd(log, 'warehouse');
  await log.append([message('a', 'expired'), message('a', 'kept')]);
  await withKafkaAdmin(async (admin) => {
    await admin.fetchTopicMetadata({ topics: [topic] });
    await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '2' }] });
  });
  expect(await log.lag('warehouse')).toBe(1);
  expect(textsOf(await readToEnd(log, 'warehouse'))).toEqual(['kept']);
});

test('hands all partitions over in one call, and stays in the group while it outlasts the session', async () => {
  const { log } = await logOnTopic({}, 6);
  await log.append(Array.from({ length: 60 }, (_, n) => message(`key ${n}`, 'report')));
  const sizes = [];
  await readToEnd(log, 'warehouse', (records) => sleep(sizes.push(records.length) === 1 ? 11_000 : 0));
  expect(sizes).toEqual([60]);
});

test('reads on after a crash that kafkajs would not restart from', async () => {
  const { log } = await logOnTopic();
  await log.append([message('a', 'one')]);
  const codec = vi.spyOn(kafkajs.CompressionCodecs, kafkajs.CompressionTypes.GZIP).mockImplementationOnce(() => {
    throw new kafkajs.KafkaJSNotImplemented('No codec');
  });
  onTestFinished(() => codec.mockRestore());
  expect(textsOf(await readToEnd(log, 'warehouse'))).toEqual(['one']);
  expect(codec.mock.results.map(({ type }) => type)).toEqual(['throw', 'return']);
});

test('names the broker that cannot be reached', async () => {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const broker = `127.0.0.1:${server.address().port}`;
  await expect(openLog({ kafkaBrokers: [broker], kafkaTopic: 'reports' })).rejects.toMatchObject({
    kind: 'unavailable',
    message: expect.stringContaining(broker),
  });
});

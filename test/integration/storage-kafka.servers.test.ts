import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTeardown } from '../../infra/lifecycle.ts';
import { migratePostgres } from '../../infra/migrations.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { openLog as openConfiguredLog } from '../../server/wiring/open-stores.ts';
import { provisionStorage, testKafka, withKafkaAdmin } from '../support/adapters.ts';
import { createClock } from '../support/clock.ts';
import { logger, message, openDatabase, openLog, readToEnd, textsOf } from '../support/storage.ts';

let storage, db;
beforeAll(async () => {
  storage = await provisionStorage();
  db = openDatabase(storage.config);
  await migratePostgres(db);
});
afterAll(async () => {
  await db?.close();
  await storage?.dispose();
});

/** The data of each alert about the topic. */
async function lossesIn(topic) {
  const rows = await db.query(
    sql`SELECT data FROM notification WHERE data->>'topic' = ${topic} ORDER BY notification_id`,
  );
  return rows.map(({ data }) => data);
}

const deleteBefore = (topic, offset) =>
  withKafkaAdmin(async (admin) => {
    await admin.fetchTopicMetadata({ topics: [topic] });
    await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: String(offset) }] });
  });

/** The log on a topic that an administrator created beforehand, with these settings. */
async function logOnTopic(settings = {}, numPartitions = 1) {
  const topic = `crawlbook_test_${randomUUID()}`;
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value }));
  await withKafkaAdmin((admin) =>
    admin.createTopics({ topics: [{ topic, numPartitions, configEntries }], waitForLeaders: false }),
  );
  const log = await openLog({ kafkaBrokers: process.env.TEST_KAFKA_BROKERS.split(','), kafkaTopic: topic }, db);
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

test('creates its topic with the replication that is set, and says when that cannot be had', async () => {
  const kafkaTopic = `crawlbook_test_${randomUUID()}`;
  const teardown = createTeardown();
  const warn = vi.spyOn(logger, 'warn');
  onTestFinished(async () => {
    warn.mockRestore();
    await teardown.run();
    await withKafkaAdmin((admin) => admin.deleteTopics({ topics: [kafkaTopic] }));
  });
  const open = (kafkaReplication) =>
    openConfiguredLog({ ...storage.config, kafkaTopic, kafkaReplication }, db, createClock(), logger, teardown);

  await expect(open({ factor: 99 })).rejects.toThrow(/KAFKA_TOPIC_REPLICATION_FACTOR can be at most/);
  await open({ factor: 1, minInSync: 1 });
  const resources = [
    { type: kafkajs.ConfigResourceTypes.TOPIC, name: kafkaTopic, configNames: ['min.insync.replicas'] },
  ];
  const described = await withKafkaAdmin((admin) => admin.describeConfigs({ resources }));
  expect(described.resources[0].configEntries).toMatchObject([
    { configValue: '1', configSource: kafkajs.ConfigSource.TOPIC_CONFIG },
  ]);

  await open({ factor: 3 });
  expect(warn).toHaveBeenCalledWith({ topic: kafkaTopic, replicas: 1 }, expect.stringContaining('keeps its own'));
});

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
  await deleteBefore(topic, 4);
  await log.append([message('a', 'next')]);
  expect(textsOf(await readToEnd(log, 'warehouse'))).toEqual(['next']);
  expect(await lossesIn(topic)).toEqual([]);
});

describe('an offset that Kafka no longer has', () => {
  const PATIENCE = { timeout: 60_000 };
  const messagesOf = (...texts) => texts.map((text) => message(text, text));
  const expired = (first_offset, last_offset) => ({
    count: last_offset - first_offset + 1,
    gaps: [{ partition: 0, cause: 'EXPIRED', first_offset, last_offset, last_message_at: expect.any(String) }],
  });
  const replaced = { count: null, gaps: [{ partition: 0, cause: 'REPLACED', first_offset: 2, last_offset: null }] };

  async function logReadTo2() {
    const { log, topic } = await logOnTopic();
    await log.append(messagesOf('zero', 'one'));
    await readToEnd(log, 'warehouse');
    return { log, topic };
  }

  async function replaceTopic(log, topic, messages) {
    await withKafkaAdmin(async (admin) => {
      await admin.deleteTopics({ topics: [topic] });
      const create = () => admin.createTopics({ topics: [{ topic, numPartitions: 1 }], waitForLeaders: false });
      await expect.poll(create, PATIENCE).toBe(true);
    });
    await expect.poll(() => log.append(messages), PATIENCE).toBeUndefined();
  }

  /** Reads on, and does `meanwhile` inside the first handler call, which then fails or not. */
  async function readAround(log, meanwhile) {
    const seen = [];
    let calls = 0;
    await log.subscribe('warehouse', async (records) => {
      if (calls++ === 0) await meanwhile();
      seen.push(...textsOf(records));
    });
    return seen;
  }

  test('is told once, even if Kafka has also forgotten the group', async () => {
    const { log, topic } = await logReadTo2();
    await log.append(messagesOf('expired', 'expired too', 'kept'));
    await deleteBefore(topic, 4);
    await withKafkaAdmin((admin) => admin.deleteGroups([`${topic}.warehouse`]));
    expect(await log.lag('warehouse')).toBe(1);
    expect(textsOf(await readToEnd(log, 'warehouse'))).toEqual(['kept']);
    await log.append(messagesOf('next'));
    expect(textsOf(await readToEnd(log, 'warehouse'))).toEqual(['next']);
    expect(await lossesIn(topic)).toMatchObject([expired(2, 3)]);
  });

  test('is told when retention overtakes a running reader, without what it had in hand', async () => {
    const { log, topic } = await logReadTo2();
    await log.append(messagesOf('in hand'));
    const seen = await readAround(log, async () => {
      await log.append(messagesOf('expired', 'kept'));
      await deleteBefore(topic, 4);
    });
    await expect.poll(() => seen, PATIENCE).toEqual(['in hand', 'kept']);
    expect(await lossesIn(topic)).toMatchObject([expired(3, 3)]);
  });

  test('is told when the batch that keeps failing expires, and no message follows', async () => {
    const { log, topic } = await logReadTo2();
    await log.append(messagesOf('expired'));
    await readAround(log, () => deleteBefore(topic, 3).then(() => Promise.reject(new Error('The warehouse is down'))));
    await expect.poll(() => lossesIn(topic), PATIENCE).toMatchObject([expired(2, 2)]);
  });

  test('is told when the committed offset is past the end, and all that is there is read', async () => {
    const { log, topic } = await logReadTo2();
    await replaceTopic(log, topic, messagesOf('new'));
    // As after a truncation, which unlike a deletion leaves the group its offsets.
    const partitions = [{ partition: 0, offset: '2' }];
    await withKafkaAdmin((admin) => admin.setOffsets({ groupId: `${topic}.warehouse`, topic, partitions }));
    const seen = await readAround(log, () => {});
    await expect.poll(() => seen, PATIENCE).toEqual(['new']);
    expect(await lossesIn(topic)).toMatchObject([replaced]);
  });

  test('is told when a new topic has grown past the offset behind the back of a running reader', async () => {
    const { log, topic } = await logReadTo2();
    await log.append(messagesOf('lost'));
    const seen = await readAround(log, async () => {
      await replaceTopic(log, topic, messagesOf('a', 'b', 'c'));
      throw new Error('The warehouse is down');
    });
    await expect.poll(() => seen, PATIENCE).toEqual(['a', 'b', 'c']);
    expect(await lossesIn(topic)).toMatchObject([replaced]);
  });

  test('is told when the topic is deleted, which a running reader then makes again', async () => {
    const { log, topic } = await logReadTo2();
    await log.append(messagesOf('read'));
    const seen = await readAround(log, () => {});
    await log.waitForReader('warehouse', AbortSignal.timeout(60_000));
    await withKafkaAdmin((admin) => admin.deleteTopics({ topics: [topic] }));
    await expect
      .poll(() => lossesIn(topic), PATIENCE)
      .toMatchObject([{ gaps: [{ cause: 'REPLACED', first_offset: 3 }] }]);
    await log.append(messagesOf('new'));
    await expect.poll(() => seen, PATIENCE).toEqual(['read', 'new']);
  });

  test("is not skipped when someone moves the group's offset forwards, nor told when it is moved back", async () => {
    const { log, topic } = await logReadTo2();
    await log.append(messagesOf('two', 'three'));
    for (const [offset, expected] of [
      ['3', ['two', 'three']],
      ['1', ['one', 'two', 'three']],
    ]) {
      const partitions = [{ partition: 0, offset }];
      await withKafkaAdmin((admin) => admin.setOffsets({ groupId: `${topic}.warehouse`, topic, partitions }));
      expect(textsOf(await readToEnd(log, 'warehouse'))).toEqual(expected);
    }
    expect(await lossesIn(topic)).toEqual([]);
  });
});

test('hands all partitions over in one call, and stays in the group while it outlasts the session', async () => {
  const { log } = await logOnTopic({}, 6);
  await log.append(Array.from({ length: 60 }, (_, n) => message(`key ${n}`, 'report')));
  const sizes = [];
  await readToEnd(log, 'warehouse', (records) => sleep(sizes.push(records.length) === 1 ? 11_000 : 0));
  expect(sizes).toEqual([60]);
});

test('commits after each handler call, not only after all that one fetch brought', async () => {
  const { log } = await logOnTopic();
  await log.append(Array.from({ length: 5100 }, () => message('a', 'small')));
  const lags = [];
  const seen = await readToEnd(log, 'warehouse', async () => void lags.push(await log.lag('warehouse')));
  expect([seen.length, lags]).toEqual([5100, [5100, 100]]);
});

test('reads on after a crash that kafkajs would not restart from', async () => {
  const { log } = await logOnTopic();
  await log.append([message('a', 'one')]);
  const codec = vi.spyOn(kafkajs.CompressionCodecs, kafkajs.CompressionTypes.LZ4).mockImplementationOnce(() => {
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

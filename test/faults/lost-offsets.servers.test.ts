import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import kafkajs from 'kafkajs';
import { expect, onTestFinished, test } from 'vitest';
import { provisionStorage, testKafka, withKafkaAdmin } from '../support/adapters.ts';
import { createLoad } from '../support/faults/load.ts';
import { serviceProcess } from '../support/faults/service-process.ts';
import { candidates, report } from '../support/reports.ts';

const PATIENCE = { timeout: 60_000, interval: 200 };

async function startReceiver() {
  const received = [];
  const server = createServer(async (request, response) => (received.push(await json(request)), response.end()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, received };
}

test('names exactly the reports that Kafka deleted while the service was down, and counts them when they come again', async () => {
  const storage = await provisionStorage({ onServers: true });
  const { kafkaTopic: topic } = storage.config;
  const service = serviceProcess({ config: storage.config });
  onTestFinished(() => service.kill().then(storage.dispose));
  await service.start();
  const receiver = await startReceiver();
  await service.ok('POST', '/webhooks', { name: 'On call', format: 'generic', language: 'en', url: receiver.url });
  const load = await createLoad(service);
  load.add();
  await load.send();
  await service.sync();
  await service.stop();

  const at = service.now() - 60_000;
  const reports = [0, 1, 2, 3, 4].map((n) =>
    report(load.packs[0].sources[0], at, { candidates: candidates(9000 + n, 2, 4, at) }),
  );
  const producer = testKafka().producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
  onTestFinished(() => producer.disconnect());
  const messageOf = (line) => ({
    partition: 2,
    key: line.run_id,
    value: JSON.stringify(line),
    timestamp: String(+service.now()),
  });
  const [{ baseOffset }] = await producer.send({ topic, messages: reports.map(messageOf) });
  const first = Number(baseOffset);
  await withKafkaAdmin(async (admin) => {
    await admin.fetchTopicMetadata({ topics: [topic] });
    await admin.deleteTopicRecords({ topic, partitions: [{ partition: 2, offset: String(first + 3) }] });
  });
  const lost = reports.splice(0, 3);
  load.acknowledged.push(...reports);

  await service.start();
  await load.expectExact();
  const gap = { partition: 2, cause: 'EXPIRED', first_offset: first, last_offset: first + 2 };
  const alerts = await service.list('/inbox?kind=reports_lost');
  expect(alerts.map(({ data }) => data).sort((a, b) => a.reader.localeCompare(b.reader))).toMatchObject(
    ['scheduler', 'warehouse'].map((reader) => ({ topic, reader, count: 3, gaps: [gap] })),
  );
  expect(await service.get('/monitoring')).toMatchObject({ lost_report_count: 3, log_gap_count: 2 });
  const logged = service.stderr.split('\n').filter((line) => line.includes('Kafka no longer has'));
  expect(logged.map((line) => JSON.parse(line))).toMatchObject([0, 1].map(() => ({ level: 50, topic, ...gap })));
  const toldOfWarehouse = () => receiver.received.find(({ data }) => data.reader === 'warehouse')?.text;
  await expect
    .poll(toldOfWarehouse, PATIENCE)
    .toContain(`Reports lost: 3\nPartition and offsets: 2: ${first}–${first + 2}`);

  // Nobody knows which were lost, so the crawler sends all of them again.
  await producer.send({ topic, messages: [...lost, ...reports].map(messageOf) });
  load.acknowledged.push(...lost);
  await load.expectExact();
  expect(await service.list('/inbox?kind=reports_lost')).toHaveLength(2);
});

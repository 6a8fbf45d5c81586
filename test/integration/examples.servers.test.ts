import { expect, test } from 'vitest';
import { runExample } from '../support/examples.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, EVERY_FIELD, ndjson, report } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

// Kafka stamps a message with its producer's clock.
const service = useService({ start: new Date().toISOString() });

test('the Kafka example delivers reports that close tasks and count', async () => {
  const pack = await publishedPackage(service, { queries: ['dunks'] });
  const [task] = await schedulingOf(service).lease();
  const now = service.clock.now();
  const { kafkaBrokers, kafkaTopic } = service.config;
  const env = { KAFKA_BROKERS: kafkaBrokers.join(','), KAFKA_TOPIC: kafkaTopic };
  const videos = candidates(0, 25, 4, now).map((video) => ({ ...video, ...EVERY_FIELD }));
  await runExample('report-to-kafka.ts', env, ndjson([report(task, now, { candidates: videos })]));
  await service.sync();
  expect(await service.get(`/task-runs/${task.run_id}/videos/c0`)).toMatchObject(EVERY_FIELD);
  expect(await service.list(`${pack.path}/queries`)).toMatchObject([
    { task_status: null, schedule_period: 5, ingested_count_7d: 25 },
  ]);
});

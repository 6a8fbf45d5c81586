import { expect, test } from 'vitest';
import { runExample } from '../support/examples.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, ndjson, report } from '../support/reports.ts';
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
  await runExample('report-to-kafka.ts', env, ndjson([report(task, now, { candidates: candidates(0, 25, 4, now) })]));
  await service.sync();
  expect(await service.list(`${pack.path}/queries`)).toMatchObject([
    { task_status: null, schedule_period: 5, ingested_count_7d: 25 },
  ]);
});

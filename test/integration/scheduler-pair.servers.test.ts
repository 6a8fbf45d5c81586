import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { DAY, HOUR } from '../../core/clock.ts';
import { applyReports } from '../../scheduler/apply-reports.ts';
import { startService } from '../../server/wiring/service.ts';
import { createClient } from '../support/client.ts';
import { publishedPackage } from '../support/packages.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';
import { logger } from '../support/storage.ts';

const first = useService();
const { clock } = first;
const second = { clock };
const servers = [first, second].map(schedulingOf);
const { yielding, record, deliver, removeAllSources } = servers[0];

beforeAll(async () => {
  const running = await startService({ ...first.config, dataDir: join(first.config.dataDir, 'second') }, clock, logger);
  Object.assign(second, running, createClient(running.url, ADMIN_TOKEN));
});
afterAll(() => second.stop?.());
afterEach(removeAllSources);

const SOURCES = 120;
const publish = () =>
  publishedPackage(first, {
    queries: Array.from({ length: SOURCES }, (_, index) => ({ text: `query ${index}`, period: 1 })),
  });
const distinct = (tasks, field) => new Set(tasks.map((task) => task[field])).size;

/** Four workers on each server, who ask until nothing is left. */
async function drain() {
  const workers = Array.from({ length: 8 }, async (_, index) => {
    const mine = [];
    for (let tasks; tasks?.length !== 0; mine.push(...tasks)) {
      tasks = await servers[index % 2].lease({ worker_id: `w${index}`, limit: 7 });
    }
    return mine;
  });
  return (await Promise.all(workers)).flat();
}

test('two servers lease each slot once, and each expired run once more', async () => {
  await publish();
  for (let day = 0; day < 3; day++) {
    const tasks = await drain();
    expect([tasks.length, distinct(tasks, 'source_id'), distinct(tasks, 'scheduled_at')]).toEqual([
      SOURCES,
      SOURCES,
      1,
    ]);
    expect(Date.parse(tasks[0].scheduled_at)).toBe(clock.now().getTime());

    clock.advance(HOUR);
    const retries = await drain();
    expect(retries.map(({ task_id, attempt }) => [task_id, attempt]).sort()).toEqual(
      tasks.map(({ task_id }) => [task_id, 2]).sort(),
    );
    const reports = retries.map((task) => yielding(task, 10));
    const [leasedMeanwhile] = await Promise.all([drain(), ...servers.map((server) => server.deliver(...reports))]);
    expect([leasedMeanwhile, await drain()]).toEqual([[], []]);
    clock.advance(DAY - HOUR);
  }
});

test('a batch that both servers read, as after a rebalance, moves the ladder once', async () => {
  const pack = await publish();
  const reports = (await drain()).map((task) => yielding(task, 0));
  const records = reports.map((report) => record(report));
  await Promise.all([deliver(...reports), ...[first, second].map(({ context }) => applyReports(context, records))]);
  const events = await second.list(`${pack.path}/frequency-events?page_size=1000`);
  expect(events.map((event) => event.new_schedule_period)).toEqual(Array(SOURCES).fill(3));
});

test('two servers share one budget', async () => {
  clock.advance(DAY);
  await publish();
  await first.ok('PATCH', '/platforms/youtube', { daily_task_budget: 50 });
  expect(await drain()).toHaveLength(50);
});

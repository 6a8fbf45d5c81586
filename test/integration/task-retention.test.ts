import { beforeAll, expect, test } from 'vitest';
import { DAY, HOUR } from '../../core/clock.ts';
import { applyRetention } from '../../ingest/retention.ts';
import { runHousekeeping } from '../../scheduler/start-scheduler.ts';
import { emptyMirrors, refreshMirrors, requeueAllMirrors } from '../../warehouse/write/mirror.ts';
import { publishedPackage } from '../support/packages.ts';
import { send } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService({ start: '2026-03-01T10:00:00+08:00' });
const { clock } = service;
const { lease, deliver, yielding } = schedulingOf(service);
const RANGE = 'from=2026-03-01&to=2026-03-31';
const [LOST, RESOLVED, HELD, DAYS] = [1, 3, 4, 27];

const query = (text) => service.context.db.query(text);
const retain = (retention) => applyRetention(service.context, retention, new AbortController().signal);
const tasks = [];
const reports = [];
let pack, lostRun, before;

async function keptDays() {
  const kept = (await query('SELECT task_id FROM task')).map(({ task_id }) => task_id);
  return tasks.flatMap(({ task_id }, day) => (kept.includes(task_id) ? day : []));
}

async function everythingShown() {
  await service.sync();
  const paths = [
    `${pack.path}/savings?${RANGE}`,
    `${pack.path}/savings?from=2026-03-03&to=2026-03-06`,
    `${pack.path}/task-runs?${RANGE}&page_size=100`,
    `/runs?${RANGE}&page_size=100`,
    `/runs?${RANGE}&task_id=${lostRun.task_id}`,
  ];
  return Promise.all(paths.map((path) => service.get(path)));
}

beforeAll(async () => {
  pack = await publishedPackage(service, { queries: [{ text: 'daily', period: 1 }] });
  const start = clock.now().getTime();
  for (let day = 0; day < DAYS; day++) {
    clock.advance(start + day * DAY - clock.now().getTime());
    let [task] = await lease();
    if (day === LOST) {
      lostRun = task;
      clock.advance(HOUR);
      await runHousekeeping(service.context);
      clock.advance(15 * HOUR);
      [task] = await lease();
    }
    const good = yielding(task, 50);
    const faulty = { ...good, counts: { ...good.counts, business_pass_count: 51 } };
    if (day === RESOLVED) await send(service, faulty);
    tasks.push(task);
    reports.push({ ...good, revision: 2 });
    await deliver(reports[day], ...(day === HELD ? [{ ...faulty, revision: 3 }] : []));
  }
  clock.advance(DAY);
  tasks.push(...(await lease()));
  before = await everythingShown();
});

test('nothing is deleted by default, or within the retention', async () => {
  await retain({});
  await retain({ taskRetentionDays: DAYS, heldRetentionDays: DAYS });
  expect(await keptDays()).toHaveLength(DAYS + 1);
  expect(await query('SELECT status FROM held_report ORDER BY 1')).toEqual([
    { status: 'open' },
    { status: 'resolved' },
  ]);
});

test('old tasks and resolved reports go, but for those that are still needed, and no page changes', async () => {
  await retain({ taskRetentionDays: 1, heldRetentionDays: 1 });
  const latest = Array.from({ length: 20 }, (_, index) => DAYS - 19 + index);
  expect(await keptDays()).toEqual([0, HELD, ...latest]);
  expect(await query('SELECT FROM run_lease')).toHaveLength(22);
  expect(await query('SELECT status FROM held_report')).toEqual([{ status: 'open' }]);
  await emptyMirrors(service.context);
  await requeueAllMirrors(service.context.db);
  await refreshMirrors(service.context);
  expect(before[0].measured.task_count).toBe(DAYS);
  expect(before.at(-1).items).toHaveLength(2);
  expect(await everythingShown()).toEqual(before);
  await service.get(`/task-runs/${lostRun.run_id}`);
});

test('a late correction still counts under its own task', async () => {
  await send(service, { ...reports[LOST], revision: 3 });
  const stored = await service.context.clickhouse.query(
    'SELECT task_id, version_id, scheduled_at, retry_count FROM report FINAL WHERE run_id = {run_id: String}',
    { run_id: tasks[LOST].run_id },
  );
  expect(stored[0]).toMatchObject({ task_id: lostRun.task_id, retry_count: 1 });
  expect(stored).toEqual([stored[0], stored[0]]);
});

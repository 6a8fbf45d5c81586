import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { publishedPackage } from '../support/packages.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

// More than one transaction takes.
const SOURCES = 1100;

const service = useService();
const { lease } = schedulingOf(service);
const count = async (rows) => (await service.context.db.query(`SELECT count(*) FROM ${rows}`))[0].count;
const changeAll = (changes) => service.call('POST', '/sources:bulk-update', { filter: {}, changes, confirm: true });
let pack;

beforeAll(async () => {
  const queries = Array.from({ length: SOURCES }, (_, index) => `query ${index}`);
  pack = await publishedPackage(service, { queries });
});
afterEach(() => vi.restoreAllMocks());

function beforeSecondCallOf(method, interruption) {
  const { schedules } = service.context;
  const real = schedules[method];
  vi.spyOn(schedules, method)
    .mockImplementationOnce(real)
    .mockImplementationOnce((...given) => (interruption(), real(...given)));
}

test('a lease is answered while a bulk change is under way', async () => {
  let leasing;
  beforeSecondCallOf('change', () => (leasing = lease({ limit: 1 })));
  const { body } = await changeAll({ priority: 'high' });
  expect(body).toMatchObject({ matched_count: SOURCES, changed_count: SOURCES });
  const [task] = await leasing;
  // The last source was changed by a later transaction than the one that leased.
  const leasedBy = `(SELECT xmin::text::bigint FROM run_lease WHERE run_id = '${task.run_id}')`;
  expect(await count(`schedule_policy WHERE xmin::text::bigint > ${leasedBy}`)).toBeGreaterThan(0);
  expect(await count("schedule_policy WHERE priority = 'high'")).toBe(SOURCES);
});

test('a bulk change that was cut short is finished, once for each source', async () => {
  beforeSecondCallOf('change', () => {
    throw new Error('Cut short by the test');
  });
  expect((await changeAll({ schedule_period: 14 })).status).toBe(500);
  await service.get(pack.path);
  expect(await count('schedule_policy WHERE schedule_period = 14')).toBe(SOURCES);
  expect(await count('frequency_event')).toBe(SOURCES);
  expect(await count("operation_audit WHERE action = 'source.change_period'")).toBe(SOURCES);
});

test('pausing, resuming and deleting a package reach every source', async () => {
  const act = (action) => service.ok('POST', `${pack.path}/${action}`, { confirm: true });
  expect(await act('pause')).toMatchObject({ status: 'paused' });
  expect(await lease()).toEqual([]);
  await act('resume');
  expect(await count('schedule_policy WHERE enabled')).toBe(SOURCES);
  await act('pause');
  await service.ok('DELETE', `${pack.path}?confirm=true`);
  expect(await count("schedule_policy WHERE status = 'deleted'")).toBe(SOURCES);
  expect(await count('source WHERE deleted_at IS NULL')).toBe(0);
  expect(await count('task WHERE closed_at IS NULL')).toBe(0);
});

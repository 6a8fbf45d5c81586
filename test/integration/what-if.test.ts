import { beforeAll, expect, test } from 'vitest';
import { DAY, MINUTE } from '../../core/clock.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, report } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const { clock } = service;
const { lease, deliver, failure, yielding } = schedulingOf(service);

let pack;
const whatIf = (query = '') => service.ok('GET', `${pack.path}/what-if?${query}`);
const periodsOf = ({ periods }) => periods.flatMap((row) => Array(row.source_count).fill(row.schedule_period));

// Nine days, from 10 March. The busy source runs on each of them, and the barren one on the 10th, 13th and 18th.
beforeAll(async () => {
  const periods = { busy: 1, barren: 1, locked: 7, once: 0 };
  pack = await publishedPackage(service, {
    queries: Object.entries(periods).map(([text, period]) => ({ text, period })),
  });
  await service.ok('PATCH', `/queries/${pack.sources[2].source_id}`, { is_period_locked: true });
  for (let day = 0; day < 9; day++) {
    const videos = { candidates: candidates(day * 10, 10, 4, clock.now()) };
    const succeed = (task) => (task.query_text === 'busy' ? report(task, clock.now(), videos) : yielding(task, 0));
    if (day === 1) {
      await deliver(...(await lease()).map((task) => failure(task)));
      clock.advance(MINUTE);
    }
    await deliver(...(await lease()).map(succeed));
    if (day < 8) clock.advance(DAY);
  }
  await service.sync();
});

test('recorded runs are replayed under the published thresholds and under the tried ones', async () => {
  const answer = await whatIf('low_yield_threshold=100&high_yield_threshold=200');
  expect(answer).toMatchObject({
    from: '2026-02-17',
    to: '2026-03-18',
    measured: { task_count: 12, video_count: 90 },
    present: { ...answer.measured, low_yield_threshold: 5, high_yield_threshold: 20 },
    tried: { task_count: 6, video_count: 90, low_yield_threshold: 100, high_yield_threshold: 200 },
    modelled_source_count: 2,
    left_out: [
      { reason: 'ONE_OFF', source_count: 1, task_count: 1 },
      { reason: 'PERIOD_LOCKED', source_count: 1, task_count: 2 },
    ],
  });
  expect([answer.measured, answer.tried].map(periodsOf)).toEqual([
    [1, 7],
    [7, 7],
  ]);
});

test("a range in the past has the periods of its time, and the draft's thresholds are the default", async () => {
  await service.ok('PATCH', pack.path, { rules: { low_yield_threshold: 0 } });
  const answer = await whatIf('from=2026-03-12&to=2026-03-17');
  expect(answer).toMatchObject({
    measured: { task_count: 7, video_count: 60 },
    present: { ...answer.measured, low_yield_threshold: 5 },
    tried: { task_count: 8, low_yield_threshold: 0, high_yield_threshold: 20 },
  });
  expect(periodsOf(answer.measured)).toEqual([1, 5]);
  expect(answer.assumptions).not.toContain('FIRST_RUNS_KEPT');
  expect(await whatIf('to=2026-01-01')).toMatchObject({ modelled_source_count: 0, tried: { task_count: 0 } });
});

test("the tried estimate has the draft's listing limit, and the present one the published", async () => {
  const tryWith = async (listing_limit) => {
    await service.ok('PATCH', pack.path, { rules: { listing_limit } });
    return whatIf('low_yield_threshold=0&high_yield_threshold=5000');
  };
  // The first run is kept, with its 10 videos. The eight after it can list 4 each.
  expect(await tryWith(4)).toMatchObject({
    present: { listing_limit: 100, video_count: 90 },
    tried: { listing_limit: 4, video_count: 42 },
  });
  expect((await tryWith(500)).tried).toMatchObject({ listing_limit: 500, video_count: 90 });
});

test('a question that cannot be answered is refused with its cause', async () => {
  const refusal = async (query, path = pack.path) => {
    const { status, body } = await service.call('GET', `${path}/what-if?${query}`);
    return [status, body.error.code];
  };
  expect(await refusal('low_yield_threshold=21')).toEqual([400, 'INVALID_THRESHOLDS']);
  expect(await refusal('from=2026-03-19')).toEqual([400, 'INVALID_RANGE']);
  expect(await refusal('from=2025-12-16')).toEqual([400, 'RANGE_TOO_LONG']);
  expect(await refusal('', '/strategy-packages/none')).toEqual([404, 'PACKAGE_NOT_FOUND']);
  for (const value of ['', '-1', '1.5', 'many', '5001']) {
    expect((await refusal(`high_yield_threshold=${value}`))[0]).toBe(400);
  }
});

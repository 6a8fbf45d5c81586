import { afterEach, describe, expect, test, vi } from 'vitest';
import { addDays, businessDayOf } from '../../core/calendar.ts';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { PLATFORMS } from '../../core/vocabulary.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { readSchedulerMonitoring } from '../../scheduler/monitoring.ts';
import { changeSchedules } from '../../scheduler/schedule-lock.ts';
import { takeBackSlowing } from '../../scheduler/take-back.ts';
import { ADMIN_TOKEN } from '../support/client.ts';
import { publishedPackage } from '../support/packages.ts';
import { ndjson } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

// The real reader, with a gate before it that a test can shut.
const reader = vi.hoisted(() => {
  // An earlier file in this process may have loaded the scheduler without the gate.
  vi.resetModules();
  return { gate: Promise.resolve() };
});
vi.mock('../../scheduler/apply-reports.ts', async (importOriginal) => {
  const { applyReports } = await importOriginal();
  return { applyReports: (...parameters) => reader.gate.then(() => applyReports(...parameters)) };
});

const service = useService();
const { clock } = service;
const { lease, renew, runNow, fromNow, yielding, failure, deliver, waitForScheduler, removeAllSources } =
  schedulingOf(service);

const today = () => businessDayOf(clock.now());
const tomorrowAt = (time) => clock.set(`${addDays(today(), 1)}T${time}:00+08:00`);
const setPlatform = (change, platform = 'youtube') => service.ok('PATCH', `/platforms/${platform}`, change);
const youtube = async () => (await service.list('/platforms')).find(({ platform }) => platform === 'youtube');
const edit = (source, change) => service.ok('PATCH', `/queries/${source.source_id}`, change);
const revert = (request) => service.ok('POST', '/frequency-events:revert', request);
const eventsOf = (pack, filters = '') => service.list(`${pack.path}/frequency-events?${filters}`);
const textsOf = (tasks) => tasks.map((task) => task.query_text);
const periodsOf = async (pack) =>
  Object.fromEntries((await service.list(`${pack.path}/queries`)).map((row) => [row.query_text, row.schedule_period]));
const auditOf = (action, pack) =>
  service.context.db.query(
    sql`SELECT actor, source_id, before_value, after_value FROM operation_audit
     WHERE action = ${action} AND package_id IS NOT DISTINCT FROM ${pack?.id ?? null} ORDER BY audit_id`,
  );

async function runAll(count) {
  const tasks = await lease();
  await deliver(...tasks.map((task) => yielding(task, count)));
  return tasks;
}

async function whileReaderIsDown(work) {
  let open;
  reader.gate = new Promise((resolve) => (open = resolve));
  await work().finally(open);
  await waitForScheduler();
}

afterEach(async () => {
  await removeAllSources();
  const defaults = { daily_task_budget: null, is_ladder_frozen: false, cooldown_until: null };
  for (const platform of PLATFORMS) await setPlatform(defaults, platform);
  tomorrowAt('12:00');
});

describe('every period', () => {
  test('gives a Query and an account a task, and moves one step by yield with an audited event', async () => {
    const expected = {
      4: { 1: 3, 3: 5, 5: 7, 7: 14, 14: 30, 30: 30, 0: 0 },
      5: { 1: 1, 3: 3, 5: 5, 7: 7, 14: 14, 30: 30, 0: 0 },
      20: { 1: 1, 3: 3, 5: 5, 7: 7, 14: 14, 30: 30, 0: 0 },
      21: { 1: 1, 3: 1, 5: 3, 7: 5, 14: 7, 30: 14, 0: 0 },
    };
    const cases = Object.entries(expected).flatMap(([count, moves]) =>
      Object.entries(moves).map(([period, after]) => ({ count: Number(count), period: Number(period), after })),
    );
    const pack = await publishedPackage(service, {
      queries: cases.map(({ period }, index) => ({ text: `query ${index}`, period })),
      accounts: cases.map(({ period }, index) => ({ url: `https://www.youtube.com/@account${index}`, period })),
    });
    const caseOf = new Map(pack.sources.map(({ source_id }, index) => [source_id, cases[index % cases.length]]));
    const tasks = await lease();
    expect(tasks).toHaveLength(2 * cases.length);
    await deliver(...tasks.map((task) => yielding(task, caseOf.get(task.source_id).count)));

    const events = await eventsOf(pack, 'page_size=100');
    const audit = await auditOf('source.auto_period', pack);
    const sources = [...(await service.list(`${pack.path}/queries`)), ...(await service.list(`${pack.path}/accounts`))];
    expect(sources).toHaveLength(tasks.length);
    for (const source of sources) {
      const { count, period, after } = caseOf.get(source.source_id);
      expect(source).toMatchObject({ schedule_period: after, next_run_at: after ? fromNow(after * DAY) : null });
      const reason_code = count < 5 ? 'LOW_YIELD' : 'HIGH_YIELD';
      const ofSource = (rows) => rows.filter(({ source_id }) => source_id === source.source_id);
      const ifMoved = (row) => (after === period ? [] : [row]);
      expect(ofSource(events)).toMatchObject(
        ifMoved({ old_schedule_period: period, new_schedule_period: after, reason_code, business_pass_count: count }),
      );
      expect(ofSource(audit)).toMatchObject(
        ifMoved({
          actor: 'system',
          before_value: { schedule_period: period },
          after_value: { schedule_period: after, reason_code, rule_version: tasks[0].rule_version },
        }),
      );
    }
  });
});

describe('holding the ladder', () => {
  test('a locked period stays until it is unlocked', async () => {
    const pack = await publishedPackage(service, { queries: ['locked', 'free'] });
    await edit(pack.sources[0], { is_period_locked: true });
    await runAll(0);
    expect(await periodsOf(pack)).toEqual({ locked: 7, free: 14 });
    await edit(pack.sources[0], { is_period_locked: false });
    clock.advance(7 * DAY);
    await runAll(0);
    expect(await periodsOf(pack)).toEqual({ locked: 14, free: 14 });
  });

  test('a freeze holds one platform, and is audited', async () => {
    const pack = await publishedPackage(service, { queries: ['frozen', { text: 'free', platform: 'tiktok' }] });
    expect(await setPlatform({ is_ladder_frozen: true })).toMatchObject({ ladder_frozen_at: fromNow(0) });
    expect((await auditOf('platform.update')).at(-1)).toMatchObject({
      before_value: { platform: 'youtube', is_ladder_frozen: false },
      after_value: { platform: 'youtube', is_ladder_frozen: true },
    });
    await runAll(0);
    expect(await periodsOf(pack)).toEqual({ frozen: 7, free: 14 });
    await setPlatform({ is_ladder_frozen: false });
    clock.advance(7 * DAY);
    await runAll(21);
    expect(await periodsOf(pack)).toEqual({ frozen: 5, free: 14 });
  });
});

describe('reverting', () => {
  test('restores the period from before the span, after a dry run, and only once', async () => {
    const pack = await publishedPackage(service, { queries: [{ text: 'dunks', period: 1 }] });
    await runAll(0);
    clock.advance(3 * DAY);
    const from = today();
    await runAll(0);
    clock.advance(5 * DAY);
    await runAll(0);
    const next_run_at = fromNow(6 * DAY);
    clock.advance(4 * DAY);

    const request = { from, package_id: pack.id };
    const changes = [{ source_label: 'dunks', old_schedule_period: 7, new_schedule_period: 3, next_run_at }];
    expect(await revert({ ...request, dry_run: true })).toMatchObject({ dry_run: true, source_count: 1, changes });
    expect(await periodsOf(pack)).toEqual({ dunks: 7 });
    expect(await revert(request)).toMatchObject({ dry_run: false, changes });
    expect(await eventsOf(pack, 'reason=REVERT')).toMatchObject([{ ...changes[0], run_id: null }]);
    expect(await auditOf('source.revert_period', pack)).toMatchObject([{ after_value: { schedule_period: 3 } }]);
    expect(await lease()).toEqual([]);

    clock.set(next_run_at);
    await runAll(21);
    expect(await revert({ ...request, to: from })).toMatchObject({ source_count: 0 });
    expect(await periodsOf(pack)).toEqual({ dunks: 1 });
  });

  test('leaves later manual changes, locks, other platforms and other packages, and wins over a run', async () => {
    const queries = ['reverted', 'manual', 'locked', { text: 'tiktok', platform: 'tiktok' }];
    const pack = await publishedPackage(service, { queries });
    const other = await publishedPackage(service, { queries: ['other'] });
    await runAll(0);
    await edit(pack.sources[1], { schedule_period: 30 });
    await edit(pack.sources[2], { is_period_locked: true });
    await runNow(pack.sources[0]);
    const [underWay] = await lease();

    expect(await revert({ from: fromNow(-HOUR), to: fromNow(-1) })).toMatchObject({ source_count: 0 });
    await revert({ from: fromNow(0), to: fromNow(0), platform: 'youtube', package_id: pack.id });
    await deliver(yielding(underWay, 0));
    expect(await periodsOf(pack)).toEqual({ reverted: 7, manual: 30, locked: 14, tiktok: 14 });
    expect(await periodsOf(other)).toEqual({ other: 14 });
  });

  test('reverts no more than the dry run showed', async () => {
    const shown = await publishedPackage(service, { queries: ['shown'] });
    await runAll(0);
    const from = today();
    const { to, fingerprint } = await revert({ from, dry_run: true });
    clock.advance(MINUTE);
    const late = await publishedPackage(service, { queries: ['late'] });
    await runAll(0);

    const { status, body } = await service.call('POST', '/frequency-events:revert', { from, fingerprint });
    expect([status, body.error.code, await periodsOf(shown)]).toEqual([409, 'SELECTION_CHANGED', { shown: 14 }]);
    await revert({ from, to, fingerprint });
    expect([await periodsOf(shown), await periodsOf(late)]).toEqual([{ shown: 7 }, { late: 14 }]);
  });

  test.each([
    [{}, 400],
    [{ from: 'yesterday' }, 400],
    [{ from: '0000-01-01T00:00:00Z' }, 400],
    [{ from: '2026-03-11', to: '2026-03-10' }, 400],
    [{ from: '2026-03-10', dryrun: true }, 400],
    [{ from: '2026-03-10', package_id: 'none' }, 404],
  ])('refuses %j', async (request, status) => {
    expect((await service.call('POST', '/frequency-events:revert', request)).status).toBe(status);
  });
});

test('taking back undoes only the steps that the chosen runs caused and that still hold, and only once', async () => {
  const yields = {
    twice: [0, 0, 10],
    barren: [0, 0, 0],
    recovered: [0, 10, 21],
    manual: [0, 0, 10],
    locked: [0, 0, 10],
  };
  const pack = await publishedPackage(service, { queries: Object.keys(yields).map((text) => ({ text, period: 1 })) });
  const runIds = [];
  for (const round of [0, 1, 2]) {
    clock.advance(5 * DAY);
    const tasks = await lease();
    await deliver(...tasks.map((task) => yielding(task, yields[task.query_text][round])));
    if (round < 2) runIds.push(...tasks.map((task) => task.run_id));
  }
  await edit(pack.sources[3], { schedule_period: 14 });
  await edit(pack.sources[4], { is_period_locked: true });
  const takeBack = () =>
    changeSchedules(service.context, (tx, now) =>
      takeBackSlowing(tx, { runIds, reason: 'CRAWLER_FAULT', actor: 'system', now }),
    );

  expect(await takeBack()).toHaveLength(2);
  expect(await takeBack()).toEqual([]);
  expect(await periodsOf(pack)).toEqual({ twice: 1, barren: 3, recovered: 1, manual: 14, locked: 5 });
  expect(await service.list(`${pack.path}/queries?keyword=barren`)).toMatchObject([
    { consecutive_low_yield_runs: 1, next_run_at: fromNow(2 * DAY) },
  ]);
  expect(await eventsOf(pack, 'reason=CRAWLER_FAULT')).toHaveLength(2);
  expect(await auditOf('source.revert_period', pack)).toHaveLength(2);
});

test('a revert after a take-back restores none of the slowing that was taken back', async () => {
  const yields = { barren: [0, 0, 0], recovered: [0, 21, 0] };
  const faults = { barren: [0, 1], recovered: [0, 2] };
  const pack = await publishedPackage(service, { queries: Object.keys(yields).map((text) => ({ text, period: 1 })) });
  const from = fromNow(0);
  const runIds = [];
  for (const round of [0, 1, 2]) {
    clock.advance(5 * DAY);
    const tasks = await lease();
    await deliver(...tasks.map((task) => yielding(task, yields[task.query_text][round])));
    runIds.push(...tasks.filter((task) => faults[task.query_text].includes(round)).map((task) => task.run_id));
  }
  clock.advance(MINUTE);
  await changeSchedules(service.context, (tx, now) =>
    takeBackSlowing(tx, { runIds, reason: 'CRAWLER_FAULT', actor: 'system', now }),
  );
  expect(await periodsOf(pack)).toEqual({ barren: 3, recovered: 1 });

  expect(await revert({ from, package_id: pack.id })).toMatchObject({ source_count: 1 });
  expect(await periodsOf(pack)).toEqual({ barren: 1, recovered: 1 });
  expect(await revert({ from, package_id: pack.id })).toMatchObject({ source_count: 0 });
});

test('frequency events are filtered by keyword, platform, day, reason and source', async () => {
  const pack = await publishedPackage(service, { queries: ['100% Dunks', { text: 'goals', platform: 'tiktok' }] });
  const [dunks] = pack.sources;
  const firstDay = today();
  await runAll(0);
  tomorrowAt('00:00');
  await runNow(dunks);
  await runAll(21);
  const found = async (filters) => (await eventsOf(pack, filters)).map((event) => event.new_schedule_period);
  expect(await found('keyword=%25%20d')).toEqual([7, 14]);
  expect(await found('keyword=_')).toEqual([]);
  expect(await found('platform=tiktok')).toEqual([14]);
  expect(await found(`to=${firstDay}`)).toEqual([14, 14]);
  expect(await found(`from=${today()}`)).toEqual([7]);
  expect(await found(`reason_code=LOW_YIELD&source_id=${dunks.source_id}`)).toEqual([14]);
});

describe('a rate limit', () => {
  const limited = (task) => failure(task, { error_code: 'RATE_LIMITED' });

  test('cools only its platform, longer each time, and uses up no retry', async () => {
    const pack = await publishedPackage(service, { queries: ['a', 'b'] });
    let tasks = await lease();
    for (const minutes of [1, 2, 4, 8, 16, 32, 60, 60]) {
      await deliver(...tasks.map(limited));
      expect((await youtube()).cooldown_until).toBe(fromNow(minutes * MINUTE));
      clock.advance(minutes * MINUTE - 1);
      expect(await lease()).toEqual([]);
      clock.advance(1);
      tasks = await lease();
      expect(tasks).toHaveLength(2);
    }
    await deliver(yielding(tasks[0], 10), failure(tasks[1]));
    clock.advance(MINUTE);
    const [retry] = await lease();
    expect(retry).toMatchObject({ task_id: tasks[1].task_id, attempt: 10 });

    await deliver(limited(retry));
    expect((await youtube()).cooldown_until).toBe(fromNow(MINUTE));
    await publishedPackage(service, { queries: ['held', { text: 'free', platform: 'tiktok' }] });
    expect([textsOf(await lease()), await eventsOf(pack)]).toEqual([['free'], []]);
  });

  test('can be ended by an operator', async () => {
    await publishedPackage(service, { queries: ['a'] });
    await deliver(limited((await lease())[0]));
    expect(await setPlatform({ cooldown_until: null })).toMatchObject({ cooldown_until: null });
    expect(await lease()).toMatchObject([{ attempt: 2 }]);
  });
});

test('an account is paused after three unreachable tasks in a row, and its owner notified once', async () => {
  const accounts = [{ url: 'https://www.youtube.com/@gone', name: 'Gone', period: 1 }];
  const pack = await publishedPackage(service, { queries: [{ text: 'never paused', period: 1 }], accounts });
  const { source_id } = pack.sources[1];
  const statuses = [];
  let lastReports;
  for (const error_code of ['NOT_FOUND', 'TIMEOUT', 'NOT_FOUND', null, 'NOT_FOUND', 'NOT_FOUND', 'ACCESS_DENIED']) {
    for (let tasks = await lease(); tasks.length > 0; tasks = await lease()) {
      lastReports = tasks.map((task) => (error_code ? failure(task, { error_code }) : yielding(task, 10)));
      await deliver(...lastReports);
      clock.advance(4 * MINUTE);
    }
    statuses.push((await service.list(`${pack.path}/accounts`))[0].status);
    tomorrowAt('12:00');
  }
  expect(statuses).toEqual([...Array(6).fill('active'), 'paused']);
  expect(textsOf(await lease())).toEqual(['never paused']);

  await deliver(...lastReports);
  const notifications = await service.context.db.query(
    sql`SELECT data FROM notification WHERE kind = 'account_paused' AND package_id = ${pack.id}`,
  );
  expect(notifications).toEqual([{ data: { source_id, account_name: 'Gone', error_code: 'ACCESS_DENIED' } }]);
  expect(await auditOf('source.auto_pause', pack)).toMatchObject([{ actor: 'system', source_id }]);
});

describe('accounts that are refused together', () => {
  const accountsNamed = (prefix, length, period = 1) =>
    Array.from({ length }, (_, n) => ({ url: `https://www.youtube.com/@${prefix}${n}`, name: prefix, period }));
  const denied = (task) => failure(task, { error_code: 'ACCESS_DENIED' });
  const pausedIn = async (pack) =>
    (await service.list(`${pack.path}/accounts?status=paused`)).map((a) => a.account_name);
  const toldSince = (start) =>
    service.context.db.query(sql`
      SELECT kind, data FROM notification
      WHERE kind IN ('account_paused', 'accounts_refused') AND created_at >= ${start} ORDER BY notification_id`);

  async function withoutRetries(accounts) {
    const pack = await publishedPackage(service, { accounts });
    await service.ok('PATCH', pack.path, { rules: { max_retries: 0 } });
    await service.ok('POST', `${pack.path}/publish`, { confirm: true });
    return pack;
  }

  async function forDays(days, reportsOfDay) {
    for (let day = 0; day < days; day++) {
      await deliver(...(await reportsOfDay()));
      clock.advance(DAY);
    }
  }

  test('are not paused, those that were are resumed, and people are told once', async () => {
    const start = clock.now();
    const pack = await withoutRetries([
      ...accountsNamed('private', 1),
      ...accountsNamed('daily', 2),
      ...accountsNamed('weekly', 4, 7),
    ]);
    const allButPrivate = async () =>
      (await lease()).map((task) => (task.source_id === pack.sources[0].source_id ? denied(task) : yielding(task, 10)));
    await forDays(4, allButPrivate);
    expect(await pausedIn(pack)).toEqual(['private']);

    await forDays(3, async () => (await lease()).map(denied));
    expect(await pausedIn(pack)).toHaveLength(3);
    await forDays(5, async () => (await lease()).map(denied));
    expect(await pausedIn(pack)).toEqual(['private']);
    expect((await youtube()).refusal).toMatchObject({ worker_ids: null });
    expect((await toldSince(start)).slice(3)).toMatchObject([
      { kind: 'accounts_refused', data: { platform: 'youtube', account_count: 6, resumed_count: 2 } },
    ]);
    expect(await auditOf('source.resume', pack)).toMatchObject([{ actor: 'system' }, { actor: 'system' }]);

    await forDays(3, allButPrivate);
    expect((await youtube()).refusal).toBeNull();
  });

  test('by one worker are not paused, though the others succeed', async () => {
    const start = clock.now();
    const pack = await withoutRetries([...accountsNamed('first', 5), ...accountsNamed('second', 5)]);
    await forDays(4, async () => [
      ...(await lease({ worker_id: 'blocked', limit: 5 })).map(denied),
      ...(await lease()).map((task) => yielding(task, 10)),
    ]);
    expect(await pausedIn(pack)).toEqual([]);
    expect(await toldSince(start)).toMatchObject([{ kind: 'accounts_refused', data: { worker_ids: ['blocked'] } }]);
    await forDays(1, async () => (await lease()).map((task) => yielding(task, 10)));
    expect((await youtube()).refusal).toBeNull();
  });

  test('do not include addresses that were never found', async () => {
    const pack = await withoutRetries(accountsNamed('mistyped', 6));
    await forDays(3, async () => (await lease()).map((task) => failure(task, { error_code: 'NOT_FOUND' })));
    expect(await pausedIn(pack)).toHaveLength(6);
  });
});

test("Prometheus gets each platform's yield, with every run counted once", async () => {
  await publishedPackage(service, { queries: ['a', 'b', 'c'].map((text) => ({ text, platform: 'instagram' })) });
  const [rich, empty, failed] = await lease();
  const counts = {
    candidate_count: 9,
    canonical_count: 8,
    business_pass_count: 7,
    download_success_count: 6,
    asset_write_count: 5,
  };
  await deliver(yielding(rich, 9, { status: 'filtered' }));
  const reports = [yielding(rich, 0, { counts, revision: 2 }), yielding(empty, 0), failure(failed)];
  await deliver(...reports);
  await deliver(...reports, yielding(empty, 0, { revision: 2 }));

  const reply = await fetch(`${service.url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } });
  const samples = (await reply.text()).matchAll(/^crawlbook_(\w+)_total{platform="instagram"} (\d+)$/gm);
  expect(Object.fromEntries([...samples].map(([, name, value]) => [name, Number(value)]))).toEqual({
    succeeded_runs: 2,
    empty_runs: 1,
    listed_videos: 9,
    passed_videos: 7,
    ingested_videos: 5,
  });
});

describe('a daily budget', () => {
  test('is kept for higher priorities that are due later that day, and starts afresh at midnight', async () => {
    await publishedPackage(service, { queries: [{ text: 'high', priority: 'high', period: 1 }] });
    await runAll(10);
    tomorrowAt('01:00');
    const low = ['low', 'low too', 'low as well'].map((text) => ({ text, priority: 'low' }));
    await publishedPackage(service, { queries: [...low, 'normal', { text: 'free', platform: 'tiktok' }] });
    expect(await setPlatform({ daily_task_budget: 3 })).toMatchObject({
      task_count_today: 0,
      due_today: { high: 1, normal: 1, low: 3 },
    });
    expect(textsOf(await runAll(10)).sort()).toEqual(['free', expect.stringMatching(/^low/), 'normal']);
    expect(await lease()).toEqual([]);

    clock.advance(11 * HOUR);
    const tasks = await lease();
    expect(textsOf(tasks)).toEqual(['high']);
    await deliver(failure(tasks[0]));
    clock.advance(MINUTE);
    expect(await runAll(10)).toMatchObject([{ query_text: 'high', attempt: 2 }]);
    expect(await youtube()).toMatchObject({ task_count_today: 3, remaining_budget: 0 });

    tomorrowAt('00:00');
    expect(await lease()).toHaveLength(2);
  });

  test("is kept for the next task of a source that is late with yesterday's", async () => {
    await publishedPackage(service, { queries: [{ text: 'high', priority: 'high', period: 1 }, 'normal'] });
    tomorrowAt('01:00');
    await setPlatform({ daily_task_budget: 2 });
    expect([textsOf(await lease()), await lease()]).toEqual([['high'], []]);
  });

  test('holds against workers who ask at once', async () => {
    await publishedPackage(service, { queries: Array.from({ length: 20 }, (_, index) => `query ${index}`) });
    await setPlatform({ daily_task_budget: 7 });
    expect((await Promise.all(Array.from({ length: 6 }, () => lease({ limit: 2 })))).flat()).toHaveLength(7);
  });

  test.each([{}, { daily_task_budget: -1 }, { daily_task_budget: 1e12 }, { budget: 1 }, { cooldown_until: 'soon' }])(
    'refuses %j',
    async (change) => expect((await service.call('PATCH', '/platforms/youtube', change)).status).toBe(400),
  );
});

describe('while the reader of the log is down', () => {
  test('no lease expires, and afterwards reports count in the order and at the time of their receipt', async () => {
    const pack = await publishedPackage(service, { queries: ['reported', 'abandoned'] });
    const tasks = await lease();
    const reported = tasks.find((task) => task.query_text === 'reported');
    const created_at = fromNow(0);
    await whileReaderIsDown(async () => {
      await service.ok('POST', '/worker/reports', ndjson([yielding(reported, 21, { status: 'filtered' })]));
      clock.advance(MINUTE);
      await service.ok('POST', '/worker/reports', ndjson([yielding(reported, 0, { revision: 2 })]));
      clock.advance(DAY);
      expect(await lease()).toEqual([]);
      expect((await runNow(reported)).status).toBe(409);
      expect(await periodsOf(pack)).toEqual({ reported: 7, abandoned: 7 });
    });
    expect(await lease()).toMatchObject([{ query_text: 'abandoned', attempt: 2 }]);
    expect(await eventsOf(pack)).toMatchObject([{ reason_code: 'HIGH_YIELD', created_at }]);
  });

  test('a worker keeps the lease that its report renewed, and a freeze holds for what came during it', async () => {
    const pack = await publishedPackage(service, { queries: ['dunks'] });
    const [task] = await lease();
    await whileReaderIsDown(async () => {
      await setPlatform({ is_ladder_frozen: true });
      clock.advance(9 * MINUTE);
      await service.ok('POST', '/worker/reports', ndjson([yielding(task, 0, { status: 'filtered' })]));
      clock.advance(9 * MINUTE);
      expect((await renew(task)).status).toBe(200);
      await setPlatform({ is_ladder_frozen: false });
    });
    expect(await periodsOf(pack)).toEqual({ dunks: 7 });
  });
});

test('a week of downtime is made up for by one run of each source', async () => {
  const pack = await publishedPackage(service, {
    queries: [1, 3, 14].map((period) => ({ text: `p${period}`, period })),
  });
  const expected = { p1: fromNow(8 * DAY), p3: fromNow(9 * DAY), p14: fromNow(14 * DAY) };
  await runAll(10);
  await service.restart(() => clock.advance(7 * DAY + HOUR));
  expect([textsOf(await runAll(10)), await lease()]).toEqual([['p1', 'p3'], []]);
  const sources = await service.list(`${pack.path}/queries`);
  expect(Object.fromEntries(sources.map((source) => [source.query_text, source.next_run_at]))).toEqual(expected);
});

test('monitoring counts due and running tasks, and lists workers that got nothing too', async () => {
  await publishedPackage(service, { queries: ['a', 'b', 'c'] });
  const oldest_due_at = fromNow(0);
  const [task] = await lease({ worker_id: 'busy', limit: 1, platforms: ['youtube'] });
  await lease({ worker_id: 'idle', platforms: ['tiktok'], source_types: ['account'] });
  await lease({ worker_id: 'idle', platforms: ['instagram'], source_types: ['account'] });
  clock.advance(MINUTE);
  await renew(task);

  const { queues, workers, unserved, ...totals } = await readSchedulerMonitoring(service.context);
  expect(totals).toEqual({ due_task_count: 2, running_task_count: 1, oldest_due_at });
  expect(unserved).toEqual([]);
  expect(queues[0]).toEqual({ platform: 'youtube', source_type: 'query', ...totals, worker_last_seen_at: fromNow(0) });
  expect(workers.slice(0, 2)).toMatchObject([
    { worker_id: 'busy', last_seen_at: fromNow(0), source_types: ['account', 'query'], running_task_count: 1 },
    { worker_id: 'idle', last_seen_at: oldest_due_at, platforms: ['instagram', 'tiktok'], source_types: ['account'] },
  ]);
});

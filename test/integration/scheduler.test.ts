import { afterEach, describe, expect, test } from 'vitest';
import { toBusinessTime } from '../../core/calendar.ts';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { applyReports } from '../../scheduler/apply-reports.ts';
import { draftPackage, importFile, publishedPackage, QUERY_HEADER } from '../support/packages.ts';
import { candidates, report, send } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const { clock } = service;
const LEASE = 10 * MINUTE;

const { lease, renew, runNow, fromNow, failure, record, removeAllSources } = schedulingOf(service);

const passing = (task, count, overrides = {}) =>
  report(task, clock.now(), { candidates: candidates(1, count, 2, clock.now()), ...overrides });

/** A package of one Query, leased for the first time. */
async function leasedQuery(period = 7) {
  const pack = await publishedPackage(service, { queries: [{ text: 'dunks', period }] });
  const [task] = await lease();
  return {
    pack,
    task,
    source: async () => (await service.list(`${pack.path}/queries`))[0],
    events: () => service.list(`${pack.path}/frequency-events`),
    status: async () => (await service.get(pack.path)).status,
  };
}

async function failEveryAttempt(firstTask) {
  let task = firstTask;
  for (const wait of [1, 2, 4]) {
    await send(service, failure(task));
    clock.advance(wait * MINUTE - 1);
    expect(await lease()).toEqual([]);
    clock.advance(1);
    const [retry] = await lease();
    expect(retry).toMatchObject({ task_id: task.task_id, attempt: task.attempt + 1 });
    expect(retry.run_id).not.toBe(task.run_id);
    task = retry;
  }
  await send(service, failure(task));
  return task;
}

// Every test starts with an empty queue.
afterEach(removeAllSources);

describe('leasing', () => {
  test('hands out a published source once, with what a worker needs, and starts its package', async () => {
    const url = 'https://www.tiktok.com/@nba';
    const pack = await publishedPackage(service, { queries: ['dunks'], accounts: [{ url, platform: 'tiktok' }] });
    expect((await service.get(pack.path)).status).toBe('pending');

    expect(await lease({ platforms: ['instagram'] })).toEqual([]);
    expect(await lease({ source_types: ['account'], lease_seconds: 30 })).toMatchObject([
      { account_url: url, platform: 'tiktok', lease_expires_at: fromNow(30_000) },
    ]);
    expect(await lease({ platforms: ['youtube', 'youtube'] })).toMatchObject([
      { query_text: 'dunks', attempt: 1, source_id: pack.sources[0].source_id, rules: { max_retries: 3 } },
    ]);
    expect(await lease()).toEqual([]);
    expect((await service.get(pack.path)).status).toBe('running');
  });

  test('goes by priority, then due time, across platforms', async () => {
    await publishedPackage(service, { queries: [{ text: 'low', priority: 'low' }, 'older'] });
    clock.advance(MINUTE);
    const queries = [
      { text: 'newer', platform: 'instagram' },
      { text: 'high', priority: 'high', platform: 'tiktok' },
    ];
    await publishedPackage(service, { queries });
    const tasks = [...(await lease({ limit: 2 })), ...(await lease())];
    expect(tasks.map((task) => task.query_text)).toEqual(['high', 'older', 'newer', 'low']);
  });

  test('never gives one task to two workers who ask at once', async () => {
    await publishedPackage(service, { queries: Array.from({ length: 40 }, (_, index) => `query ${index}`) });
    const tasks = (await Promise.all(Array.from({ length: 10 }, () => lease({ limit: 7 })))).flat();
    expect([tasks.length, new Set(tasks.map((task) => task.source_id)).size]).toEqual([40, 40]);
  });

  test.each([{ limit: 1001 }, { limit: 0 }, { worker_id: '' }, { platforms: ['vimeo'] }, { lease_seconds: 0 }])(
    'refuses %j',
    async (fields) => {
      expect((await service.call('POST', '/worker/tasks:lease', { worker_id: 'w', ...fields })).status).toBe(400);
    },
  );

  test('a renewal and a filtered report each extend the lease, until it is lost', async () => {
    const { task } = await leasedQuery();
    clock.advance(LEASE - 1);
    expect((await renew(task)).body.lease_expires_at).toBe(fromNow(LEASE));
    clock.advance(LEASE - 1);
    await send(service, passing(task, 10, { status: 'filtered' }));
    clock.advance(LEASE - 1);
    expect((await renew(task)).status).toBe(200);
    clock.advance(LEASE);
    expect((await renew(task)).status).toBe(409);
    expect((await renew({ run_id: 'unknown' })).status).toBe(404);
  });

  test('removing a source ends its lease, and its report moves nothing', async () => {
    const { task, events } = await leasedQuery();
    await removeAllSources();
    expect((await renew(task)).status).toBe(409);
    await send(service, passing(task, 0));
    clock.advance(30 * DAY);
    expect([await events(), await lease()]).toEqual([[], []]);
  });
});

describe('the ladder', () => {
  test('records a change with its cause', async () => {
    const scheduledAt = clock.now().getTime();
    const { pack, task, source, events } = await leasedQuery();
    clock.advance(MINUTE);
    await send(service, passing(task, 4));
    const next_run_at = toBusinessTime(scheduledAt + 14 * DAY);
    expect(await source()).toMatchObject({ schedule_period: 14, consecutive_low_yield_runs: 1, next_run_at });
    expect(await events()).toEqual([
      {
        frequency_event_id: expect.any(String),
        package_id: pack.id,
        source_type: 'query',
        source_id: task.source_id,
        source_label: 'dunks',
        platform: 'youtube',
        run_id: task.run_id,
        old_schedule_period: 7,
        new_schedule_period: 14,
        reason_code: 'LOW_YIELD',
        business_pass_count: 4,
        rule_version: task.rule_version,
        triggered_by: 'system',
        next_run_at,
        created_at: fromNow(0),
      },
    ]);
  });

  test('moves one step a task, stays at its end, and pages its events newest first', async () => {
    const { pack, source, ...first } = await leasedQuery(14);
    let { task } = first;
    const seen = [];
    for (const count of [0, 0, 5, 21, 20, 21]) {
      await send(service, passing(task, count));
      const { schedule_period, consecutive_low_yield_runs, next_run_at } = await source();
      seen.push([schedule_period, consecutive_low_yield_runs]);
      clock.set(Date.parse(next_run_at) - 1);
      expect(await lease()).toEqual([]);
      clock.advance(1);
      [task] = await lease();
    }
    expect(seen.join(' ')).toBe('30,1 30,2 30,0 14,0 14,0 7,0');
    const events = await service.list(`${pack.path}/frequency-events?page_size=1`);
    expect(events.map((event) => event.new_schedule_period)).toEqual([7, 14, 30]);
    expect((await service.call('GET', `${pack.path}/frequency-events?page_token=x`)).status).toBe(400);
    expect((await service.call('GET', '/strategy-packages/none/frequency-events')).status).toBe(404);
  });

  test('decides once a task, whatever repeats, revisions and retries follow', async () => {
    const { task, source, events } = await leasedQuery();
    const filtered = passing(task, 21, { status: 'filtered' });
    await send(service, filtered, filtered, failure(task, { revision: 2 }));
    clock.advance(MINUTE);
    const [retry] = await lease();
    await send(service, passing(retry, 0), passing(retry, 1, { revision: 2 }), filtered);
    expect(await source()).toMatchObject({ schedule_period: 5, consecutive_low_yield_runs: 0 });
    expect(await events()).toHaveLength(1);
  });

  test('takes no notice of a lower revision, or of the same one with other content', async () => {
    const { task, events } = await leasedQuery();
    const counts = { candidate_count: 9, asset_write_count: 0 };
    await send(service, report(task, clock.now(), { revision: 2, status: 'filtered', counts }));
    await send(service, passing(task, 0), passing(task, 0, { revision: 2 }), failure(task));
    expect([await events(), (await renew(task)).status]).toEqual([[], 200]);
  });

  test('skips what is malformed, backfilled, unleased or faulty, and reads on', async () => {
    const { task, events } = await leasedQuery();
    const skipped = [
      { ...record({}), value: Buffer.from('not JSON') },
      record(passing(task, 0), { origin: 'backfill' }),
      record(passing({ ...task, run_id: 'never leased\0' }, 0)),
      record(passing({ ...task, source_id: 'another' }, 0)),
      record(passing({ ...task, package_id: 'another' }, 0)),
      record(passing(task, 0, { started_at: fromNow(HOUR) })),
      record(report(task, clock.now(), { counts: { candidate_count: 1, asset_write_count: 2 } })),
    ];
    await applyReports(service.context, [...skipped, record(passing(task, 21))]);
    expect(await events()).toMatchObject([{ reason_code: 'HIGH_YIELD' }]);
  });

  test('takes extreme values', async () => {
    const { task } = await leasedQuery();
    const extreme = failure(task, { revision: Number.MAX_SAFE_INTEGER, error_code: `\0${'😀'.repeat(9999)}` });
    await applyReports(service.context, [{ ...record(extreme), headers: {}, timestamp: new Date(8e15) }]);
    clock.advance(MINUTE);
    expect(await lease()).toMatchObject([{ attempt: 2 }]);
  });

  test('runs once after a long outage, and keeps the rhythm', async () => {
    const expected = fromNow(102 * DAY);
    const { task, source } = await leasedQuery(3);
    await send(service, passing(task, 10));
    clock.advance(100 * DAY);
    await send(service, passing((await lease())[0], 10));
    expect([(await source()).next_run_at, await lease()]).toEqual([expected, []]);
  });
});

describe('failures', () => {
  test('are retried three times with backoff, and then wait for the next period', async () => {
    const next_run_at = fromNow(7 * DAY);
    const { task, source, events } = await leasedQuery();
    await failEveryAttempt(task);
    expect(await source()).toMatchObject({ status: 'active', schedule_period: 7, next_run_at });
    expect(await events()).toEqual([]);
    clock.advance(DAY);
    expect(await lease()).toEqual([]);
    clock.set(next_run_at);
    expect(await lease()).toMatchObject([{ attempt: 1 }]);
  });

  test("an expired lease is retried, and that run's late failure costs no second attempt", async () => {
    const { task } = await leasedQuery();
    clock.advance(LEASE + MINUTE);
    const [retry] = await lease();
    expect(retry).toMatchObject({ task_id: task.task_id, attempt: 2 });
    await send(service, failure(task));
    clock.advance(5 * MINUTE);
    expect([await lease(), (await renew(retry)).status]).toEqual([[], 200]);
  });

  test('a late success closes the task, and ends the retry that is under way', async () => {
    const { task, events } = await leasedQuery();
    clock.advance(LEASE + MINUTE);
    const [retry] = await lease();
    await send(service, passing(task, 21));
    expect((await renew(retry)).status).toBe(409);
    await send(service, passing(retry, 0));
    clock.advance(HOUR);
    expect(await lease()).toEqual([]);
    expect(await events()).toMatchObject([{ reason_code: 'HIGH_YIELD' }]);
  });

  test('a report that waited in the log counts from when it was received', async () => {
    const { task, events } = await leasedQuery();
    clock.advance(LEASE - MINUTE);
    const receivedAt = fromNow(0);
    const waiting = record(passing(task, 0, { status: 'filtered' }));
    clock.advance(MINUTE);
    await service.sync();
    await applyReports(service.context, [waiting]);
    expect((await renew(task)).status).toBe(200);
    expect(await events()).toMatchObject([{ created_at: receivedAt }]);
  });

  test('a batch is applied in the order of receipt', async () => {
    const { task, events } = await leasedQuery();
    const earlier = record(passing(task, 21, { status: 'filtered' }));
    clock.advance(MINUTE);
    await applyReports(service.context, [record(passing(task, 0, { revision: 2 })), earlier]);
    expect(await events()).toMatchObject([{ reason_code: 'HIGH_YIELD' }]);
  });
});

describe('a one-off', () => {
  test('completes on success, and its package with it', async () => {
    const { task, source, events, status } = await leasedQuery(0);
    await send(service, passing(task, 0));
    expect(await source()).toMatchObject({ status: 'completed', schedule_period: 0, next_run_at: null });
    expect([await events(), await status(), (await runNow(task)).status]).toEqual([[], 'completed', 409]);
  });

  test('leaves its package running beside a recurring source', async () => {
    const pack = await publishedPackage(service, { queries: [{ text: 'once', period: 0 }, 'weekly'] });
    await send(service, ...(await lease()).map((task) => passing(task, 10)));
    expect((await service.get(pack.path)).status).toBe('running');
  });

  test('is in error after its last failure, until it is run again', async () => {
    const { task, source } = await leasedQuery(0);
    await failEveryAttempt(task);
    expect(await source()).toMatchObject({ status: 'error', next_run_at: null });
    expect((await runNow(task)).body.status).toBe('active');
    expect(await lease()).toMatchObject([{ attempt: 1 }]);
  });
});

describe('run now', () => {
  test('is refused while the source runs, and makes it leasable otherwise', async () => {
    const { task } = await leasedQuery();
    expect((await runNow(task)).body.error.code).toBe('SOURCE_RUNNING');
    clock.advance(LEASE);
    expect((await runNow(task)).status).toBe(200);
    const [retry] = await lease();
    expect(retry).toMatchObject({ task_id: task.task_id, attempt: 2 });

    await send(service, passing(retry, 10));
    expect((await runNow(task)).body.next_run_at).toBe(fromNow(0));
    expect(await lease()).toMatchObject([{ attempt: 1, scheduled_at: fromNow(0) }]);
  });

  test('is refused for a draft, which no worker gets, and for the wrong kind of source', async () => {
    const pack = await draftPackage(service);
    await importFile(service, pack, 'queries', `${QUERY_HEADER}\ndunks,youtube,normal,7,a,b,c`);
    const [draft] = await service.list(`${pack.path}/queries`);
    expect([(await runNow(draft)).status, await lease()]).toEqual([409, []]);
    expect((await service.call('POST', `/accounts/${draft.source_id}/run`)).status).toBe(404);
  });
});

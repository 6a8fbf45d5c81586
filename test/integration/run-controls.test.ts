import { afterEach, describe, expect, test } from 'vitest';
import { addDays, businessDayOf, startOfDay, toBusinessTime } from '../../core/calendar.ts';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { sumOf } from '../../core/collections.ts';
import { publishedPackage } from '../support/packages.ts';
import { send } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const { clock } = service;
const { lease, renew, fromNow, yielding, failure, deliver, removeAllSources } = schedulingOf(service);
const confirm = { confirm: true };

const pathOf = ({ source_id }) => `/queries/${source_id}`;
const read = (source) => service.get(pathOf(source));
const cancel = ({ run_id }, body = confirm) => service.call('POST', `/runs/${run_id}/cancel`, body);
const retry = (body) => service.ok('POST', '/runs:retry', body);
const auditOf = (pack, action) => service.list(`/audit-log?package_id=${pack.id}&action=${action}`);
const textsOf = (items) => items.map((item) => item.query_text).sort();
const byText = (items) => Object.fromEntries(items.map((item) => [item.query_text, item]));
const refusalOf = ({ status, body }) => [status, body.error?.code];
const noRetries = { max_retries: 0 };

afterEach(async () => {
  await removeAllSources();
  await service.ok('PATCH', '/platforms/youtube', { daily_task_budget: null, cooldown_until: null });
  clock.advance(8 * DAY);
});

describe('cancelling a run', () => {
  test('ends its task without a retry, and a late report counts but moves nothing', async () => {
    const pack = await publishedPackage(service, { queries: ['dunks'] });
    const [task] = await lease();
    expect((await cancel(task, {})).status).toBe(400);
    const answer = { status: 200, body: { status: 'cancelled', next_run_at: fromNow(7 * DAY) } };
    expect([await cancel(task), await cancel(task)]).toMatchObject([answer, answer]);
    expect(await renew(task)).toMatchObject({ status: 409, body: { error: { code: 'LEASE_LOST' } } });
    expect(await auditOf(pack, 'source.cancel_run')).toMatchObject([{ after_value: { run_id: task.run_id } }]);
    expect(await service.list(`/runs?package_id=${pack.id}`)).toMatchObject([{ status: 'cancelled' }]);

    await send(service, yielding(task, 3));
    expect(await read(task)).toMatchObject({ state: 'active', schedule_period: 7, candidate_count_7d: 3 });
    clock.advance(7 * DAY - 1);
    expect(await lease()).toEqual([]);
    clock.advance(1);
    expect(await lease()).toMatchObject([{ source_id: task.source_id, attempt: 1 }]);
  });

  test('pauses a one-off, which runs again once it is resumed', async () => {
    await publishedPackage(service, { queries: [{ text: 'once', period: 0 }] });
    const [task] = await lease();
    expect((await cancel(task)).body).toMatchObject({ source_status: 'paused', next_run_at: null });
    expect(await lease()).toEqual([]);
    await service.ok('POST', `${pathOf(task)}/resume`);
    await deliver(yielding((await lease())[0], 10));
    expect(await read(task)).toMatchObject({ state: 'completed' });
  });

  test('is refused once it has ended, and leaves the next attempt alone', async () => {
    await publishedPackage(service, { queries: ['done', 'lost'] });
    const { done, lost } = byText(await lease());
    await deliver(yielding(done, 10));
    clock.advance(HOUR);
    const [next] = await lease();
    expect([await cancel(done), await cancel(lost), await cancel({ run_id: 'run_x' })].map(refusalOf)).toEqual([
      [409, 'RUN_ENDED'],
      [409, 'RUN_ENDED'],
      [404, 'RUN_NOT_FOUND'],
    ]);
    expect((await renew(next)).status).toBe(200);
  });
});

describe('retrying', () => {
  test('counts first, takes each source once, and says why it leaves the others', async () => {
    const queries = ['twice', 'died', 'recovered', 'running', 'due', 'paused', 'deleted', 'fine'];
    const pack = await publishedPackage(service, { queries, rules: noRetries });
    const { fine, died, ...failing } = byText(await lease());
    await send(service, yielding(fine, 10), ...Object.values(failing).map((task) => failure(task)));
    clock.advance(HOUR);
    for (const text of ['twice', 'recovered', 'running']) await service.ok('POST', `${pathOf(failing[text])}/run`);
    const again = byText(await lease());
    await send(service, failure(again.twice), yielding(again.recovered, 10));
    await service.ok('POST', `${pathOf(failing.due)}/run`);
    await service.ok('POST', `${pathOf(failing.paused)}/pause`, confirm);
    await service.ok('DELETE', `${pathOf(failing.deleted)}?confirm=true`);

    const filter = { package_id: pack.id };
    const counted = await retry({ filter, dry_run: true });
    expect(counted).toEqual({
      dry_run: true,
      run_count: (await service.list(`/runs?package_id=${pack.id}&status=failed`)).length,
      source_count: 7,
      retried_count: 2,
      skipped: { recovered: 1, running: 1, already_due: 1, paused: 1, deleted: 1, over_limit: 0 },
      run_ids: [again.twice.run_id, died.run_id],
    });
    const lost = await retry({ filter: { ...filter, error_code: 'LEASE_EXPIRED', is_sample: false }, dry_run: true });
    expect([counted.run_count, lost.run_ids]).toEqual([8, [died.run_id]]);
    expect(await auditOf(pack, 'source.retry')).toEqual([]);

    const both = await Promise.all([retry({ filter, ...confirm }), retry({ filter, ...confirm })]);
    expect(both.map((result) => result.retried_count).sort()).toEqual([0, 2]);
    expect(await auditOf(pack, 'source.retry')).toHaveLength(2);
    expect(textsOf(await lease())).toEqual(['died', 'due', 'twice']);
  });

  test('by the counted ids leaves out what failed or succeeded since, and ends the delay of a retry', async () => {
    const pack = await publishedPackage(service, { queries: ['delayed', 'late', 'later'] });
    const { delayed, late, later } = byText(await lease());
    await send(service, failure(delayed), failure(late));
    const { run_ids } = await retry({ filter: { package_id: pack.id }, dry_run: true });
    await send(service, failure(later), yielding(late, 10, { revision: 2 }));
    expect([run_ids.length, await retry({ run_ids, ...confirm })]).toMatchObject([2, { run_ids: [delayed.run_id] }]);
    expect(await lease()).toMatchObject([{ task_id: delayed.task_id, attempt: 2 }]);
    expect(await retry({ run_ids, ...confirm })).toMatchObject({ retried_count: 0, skipped: { running: 1 } });
  });

  test.each([
    [{ filter: {} }],
    [confirm],
    [{ filter: { platfrom: 'youtube' }, ...confirm }],
    [{ filter: { status: 'succeeded' }, ...confirm }],
    [{ filter: {}, run_ids: ['a'], ...confirm }],
  ])('refuses %j', async (body) => {
    expect(refusalOf(await service.call('POST', '/runs:retry', body))).toEqual([400, 'INVALID_REQUEST']);
  });
});

test('a source is in one state, whose count is the length of its list', async () => {
  const recurring = ['active', 'waiting', 'running', 'error', 'paused', 'deleted'];
  const queries = [...recurring, { text: 'completed', period: 0 }];
  const pack = await publishedPackage(service, { queries, rules: noRetries });
  const tasks = byText(await lease());
  const { active, waiting, error, paused, deleted, completed } = tasks;
  await deliver(failure(error), ...[active, waiting, paused, completed].map((task) => yielding(task, 10)));
  await service.ok('POST', `${pathOf(waiting)}/run`);
  await service.ok('POST', `${pathOf(paused)}/pause`, confirm);
  await service.ok('DELETE', `${pathOf(deleted)}?confirm=true`);

  const countStates = () => service.get(`/sources/state-counts?package_id=${pack.id}`);
  expect(await countStates()).toEqual({
    source_count: 6,
    by_state: { active: 1, waiting: 1, running: 1, error: 1, paused: 1, completed: 1, draft: 0 },
    deleted_count: 1,
  });
  for (const state of Object.keys(tasks)) {
    const listed = await service.list(`/sources?package_id=${pack.id}&state=${state}&sort=last_run`);
    expect(listed).toMatchObject([{ query_text: state, state }]);
  }
  expect(await service.list(`${pack.path}/queries?status=error`)).toEqual([]);
  const failing = { status: 'active', state: 'error', consecutive_failed_tasks: 1, last_error_code: 'TIMEOUT' };
  expect(await read(error)).toMatchObject(failing);
  expect(Date.parse((await read(error)).last_failed_at)).toBe(service.clock.now().getTime());

  await service.ok('POST', `${pathOf(error)}/run`);
  expect(await read(error)).toMatchObject({ ...failing, wait_reason: 'queue' });
  await deliver(...(await lease()).map((task) => yielding(task, 10)));
  expect(await read(error)).toMatchObject({ state: 'active', consecutive_failed_tasks: 0, last_error_code: null });
  await service.ok('POST', `${pack.path}/pause`, confirm);
  expect((await countStates()).by_state).toMatchObject({ paused: 5, completed: 1 });
});

test('a waiting task says why, and is leased just when its reason is gone', async () => {
  const queries = [
    { text: 'high', priority: 'high' },
    { text: 'low', priority: 'low' },
  ];
  const { high, low } = byText((await publishedPackage(service, { queries })).sources);
  const waitOf = async (source) => {
    const { wait_reason, wait_until } = await read(source);
    return [wait_reason, wait_until];
  };
  expect(await waitOf(high)).toEqual(['no_worker', null]);
  await service.ok('PATCH', '/platforms/youtube', { daily_task_budget: 1 });
  const tomorrow = toBusinessTime(startOfDay(addDays(businessDayOf(clock.now()), 1)));
  expect(await waitOf(low)).toEqual(['budget', tomorrow]);

  const tasks = await lease();
  expect([textsOf(tasks), await waitOf(high)]).toEqual([['high'], [null, null]]);
  await deliver(failure(tasks[0]));
  const [reason, until] = await waitOf(high);
  clock.advance(Date.parse(until) - clock.now().getTime() - 1);
  expect([reason, await lease()]).toEqual(['retry_delay', []]);
  clock.advance(1);
  expect(await waitOf(high)).toEqual(['queue', null]);

  await deliver(failure((await lease())[0], { error_code: 'RATE_LIMITED' }));
  const { cooldown_until } = (await service.list('/platforms')).find(({ platform }) => platform === 'youtube');
  expect([await waitOf(high), await lease()]).toEqual([['cooldown', cooldown_until], []]);
  await service.ok('POST', `${pathOf(high)}/pause`, confirm);
  expect(await waitOf(high)).toEqual(['paused', null]);
});

test('each worker is listed with what it serves, holds and fails, as the list of runs has it', async () => {
  await publishedPackage(service, { queries: ['a', 'b', 'c', 'd', 'e'], rules: noRetries });
  const serves = [{ platform: 'youtube', source_type: 'query' }];
  await lease({ worker_id: 'dead', limit: 1, serves });
  const [a, b, c] = await lease({ worker_id: 'busy', serves, lease_seconds: 3600 });
  await send(service, yielding(a, 10), failure(b), failure(c));
  clock.advance(20 * MINUTE);

  const { items, from, to } = await service.get('/workers');
  expect(items.slice(0, 2)).toMatchObject([
    {
      ...{ worker_id: 'busy', is_online: true, serves, running_task_count: 1, oldest_leased_at: fromNow(-20 * MINUTE) },
      ...{ succeeded_run_count: 1, failed_run_count: 2, failures: [{ error_code: 'TIMEOUT', run_count: 2 }] },
    },
    { worker_id: 'dead', is_online: false, running_task_count: 0, failures: [{ error_code: 'LEASE_EXPIRED' }] },
  ]);
  const failed = await service.list(`/runs?status=failed&from=${from}&to=${to}`);
  expect(sumOf(items, (worker) => worker.failed_run_count)).toBe(failed.length);
});

test('an engineer may pause and freeze but change nothing else, and a viewer sees no deleted source', async () => {
  const { sources } = await publishedPackage(service, { queries: ['dunks'] });
  const as = async (role) => {
    const { token } = await service.ok('POST', '/tokens', { name: role, role });
    const headers = { authorization: `Bearer ${token}` };
    return (method, path, payload) => service.app.inject({ method, url: `/api/v1${path}`, payload, headers });
  };
  const [engineer, viewer] = [await as('engineer'), await as('viewer')];
  const bulk = (changes) => ['POST', '/sources:bulk-update', { filter: {}, changes, ...confirm }];
  for (const [status, ...call] of [
    [200, 'PATCH', pathOf(sources[0]), { status: 'paused' }],
    [403, 'PATCH', pathOf(sources[0]), { status: 'active', priority: 'low' }],
    [403, 'PATCH', pathOf(sources[0]), { schedule_period: -1 }],
    [403, 'PATCH', pathOf(sources[0]), { category_l1: 'x' }],
    [200, ...bulk({ status: 'active' })],
    [403, ...bulk({ schedule_period: 1 })],
    [200, 'PATCH', '/platforms/tiktok', { is_ladder_frozen: true }],
    [403, 'PATCH', '/platforms/tiktok', { daily_task_budget: 0 }],
    [403, 'PATCH', '/platforms/tiktok', { cooldown_until: null }],
  ]) {
    expect([call, (await engineer(...call)).statusCode]).toEqual([call, status]);
  }
  expect((await viewer('GET', '/sources?state=deleted')).statusCode).toBe(403);
  expect((await viewer('GET', '/sources/state-counts')).json().deleted_count).toBeNull();
});

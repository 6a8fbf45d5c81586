import { beforeEach, describe, expect, it } from 'vitest';
import { businessDayOf } from '../../core/calendar.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../core/clock.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import { publishedPackage } from '../support/packages.ts';
import { report, send } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const { lease, yielding, failure, fromNow, removeAllSources, renew } = schedulingOf(service);
const now = () => service.clock.now().getTime();
const runs = (filter = {}) => service.list(`/runs?${new URLSearchParams(filter)}`);
const idsOf = (items) => items.map((item) => item.run_id);
const filtered = (task, overrides = {}) => yielding(task, 9, { status: 'filtered', finished_at: null, ...overrides });

/** The status and error code of a task's run in `GET /runs`, in its source's own list, and in SQL. */
async function seenAs({ run_id, source_id }) {
  const query = `SELECT status, error_code FROM task_run WHERE run_id = '${run_id}'`;
  const worded = (items) => items.map((run) => [run.status, run.error_code ?? []].flat().join(' ')).join(' and ');
  const listed = await runs({ run_id });
  const own = (await service.list(`/queries/${source_id}/task-runs`)).filter((run) => run.run_id === run_id);
  const { rows } = await service.ok('POST', '/sql', { query });
  return [listed, own, rows.map(([status, error_code]) => ({ status, error_code }))].map(worded);
}
const everywhere = (state) => [state, state, state];
const LOST = 'failed LEASE_EXPIRED';

beforeEach(async () => {
  await removeAllSources();
  service.clock.advance(10 * DAY);
});

describe('a run', () => {
  it('is running, then failed once its lease runs out, until its report arrives', async () => {
    const pack = await publishedPackage(service, { name: 'Dunks', queries: ['dunk'] });
    const [task] = await lease({ worker_id: 'doomed' });
    const [started_at, expiry, late] = [fromNow(0), fromNow(10 * MINUTE), yielding(task, 9)];
    service.clock.advance(MINUTE);
    expect(await runs()).toMatchObject([
      { run_id: task.run_id, status: 'running', is_open: true, duration_seconds: 60, lease_expires_at: expiry },
    ]);
    expect(await seenAs(task)).toEqual(['running', '', '']);

    service.clock.advance(HOUR);
    expect(await seenAs(task)).toEqual(everywhere(LOST));
    expect(await runs()).toMatchObject([
      {
        package_name: 'Dunks',
        source_label: 'dunk',
        worker_id: 'doomed',
        attempt: 1,
        started_at,
        finished_at: expiry,
        duration_seconds: 600,
        is_open: false,
        is_reported: false,
        candidate_count: null,
      },
    ]);
    expect(await service.get(`/task-runs/${task.run_id}`)).toMatchObject({
      is_reported: false,
      received_at: null,
      business_pass_count: null,
      frequency_decision: null,
    });
    expect(await service.list(`/task-runs/${task.run_id}/videos`)).toEqual([]);
    const query = 'SELECT worker_id, attempt, lease_outcome, is_reported, business_pass_count FROM task_run';
    expect((await service.ok('POST', '/sql', { query })).rows).toEqual([['doomed', 1, 'expired', false, null]]);

    await send(service, late);
    expect(await seenAs(task)).toEqual(everywhere('succeeded'));
    expect((await service.ok('POST', '/sql', { query })).rows).toEqual([['doomed', 1, 'succeeded', true, 9]]);
    expect(await service.list(`${pack.path}/task-runs?status=failed`)).toEqual([]);
  });

  it('says that its listing hit the cap', async () => {
    await publishedPackage(service, { queries: ['flood', 'trickle'] });
    const [capped, whole] = await lease();
    await send(service, yielding(capped, 9, { is_listing_capped: true }), yielding(whole, 9));
    expect(await runs({ run_id: capped.run_id })).toMatchObject([{ is_listing_capped: true }]);
    expect(await runs({ run_id: whole.run_id })).toMatchObject([{ is_listing_capped: false }]);
  });

  it('that died after `filtered` has failed, and changes no figure, also through a seal and a rebuild', async () => {
    const pack = await publishedPackage(service, { queries: ['early', 'late', 'never'] });
    const [early, late, never] = await lease({ lease_seconds: 86_400 });
    const lateReport = filtered(late);
    await send(service, filtered(early));
    expect(await seenAs(early)).toEqual(everywhere('filtered'));
    service.clock.advance(DAY - MINUTE);
    for (const task of [early, never]) await renew(task);
    service.clock.advance(2 * MINUTE);
    await send(service, lateReport);
    const query = ['package_daily', 'sealed_day', 'day_revision'].map(
      (view) => `SELECT * FROM ${view} WHERE package_id = '${pack.id}' ORDER BY business_day`,
    );
    const figures = () => Promise.all(query.map(async (query) => (await service.ok('POST', '/sql', { query })).rows));
    const before = await figures();
    expect(before[1]).toHaveLength(1);

    service.clock.advance(2 * DAY);
    await service.sync();
    const states = [LOST, 'filtered', LOST].map(everywhere);
    expect([await seenAs(early), await seenAs(late), await seenAs(never)]).toEqual(states);
    expect(await runs({ run_id: early.run_id })).toMatchObject([{ is_reported: true, candidate_count: 9 }]);

    await service.ok('POST', '/system/rebuild', { confirm: true });
    await service.sync();
    expect([await seenAs(early), await seenAs(late), await seenAs(never)]).toEqual(states);
    expect(await figures()).toEqual(before);
    expect(await service.ok('POST', '/system/verify')).toMatchObject({ is_consistent: true });
  });

  it('that was released, cancelled or voided is in `GET /runs` as such, and has not failed', async () => {
    await publishedPackage(service, { queries: ['a', 'b', 'c', 'd'] });
    const [released, cancelled, halfDone, voided] = await lease();
    await service.ok('POST', `/worker/runs/${released.run_id}/release`);
    await send(
      service,
      filtered(halfDone),
      yielding(voided, 9),
      yielding(voided, 9, { revision: 2, status: 'voided' }),
    );
    service.clock.advance(MINUTE);
    await removeAllSources();
    service.clock.advance(HOUR);
    expect(await seenAs(released)).toEqual(['released', '', '']);
    expect(await seenAs(cancelled)).toEqual(['cancelled', '', '']);
    expect(await seenAs(halfDone)).toEqual(['cancelled', 'filtered', 'filtered']);
    expect(await seenAs(voided)).toEqual(['voided', '', '']);
    expect(await runs({ run_id: cancelled.run_id })).toMatchObject([{ duration_seconds: 60 }]);
  });

  it('gives its message, and a log link only if that is http or https', async () => {
    const pack = await publishedPackage(service, { queries: ['a'] });
    const urls = ['https://logs.example/1', 'javascript:alert(1)', 'file:///var/log/1', '//logs.example/1'];
    const said = { error_message: '<b>超时</b>', finished_at: fromNow(0) };
    await send(
      service,
      ...urls.map((log_url, age) => failure(pack.sources[0], { ...said, log_url, started_at: fromNow(-age * SECOND) })),
    );
    expect(await runs({ package_id: pack.id })).toMatchObject(
      [urls[0], null, null, null].map((log_url, age) => ({
        log_url,
        error_message: said.error_message,
        duration_seconds: age,
        worker_id: null,
        attempt: null,
      })),
    );
  });

  it('that was lost before the upgrade is queued for the warehouse', async () => {
    const migrations = migrationsOf('postgres');
    const first = migrations.findIndex(({ name }) => name.endsWith('_mirror_leases'));
    const rollBack = new Error('Done');
    const upgrade = service.context.db.transaction(async (tx) => {
      await tx.runScript('CREATE SCHEMA earlier; SET LOCAL search_path = earlier');
      for (const { sql } of migrations.slice(0, first)) await tx.runScript(sql);
      await tx.runScript("INSERT INTO run_lease VALUES ('r1', 't', 1, 'v', 'w', now(), 600, now(), 'expired')");
      await tx.runScript(migrations[first].sql);
      await tx.runScript("UPDATE run_lease SET lease_expires_at = now() + interval '1 hour'");
      expect(await tx.query('SELECT mirror, keys FROM mirror_queue')).toEqual([{ mirror: 'lease', keys: ['r1'] }]);
      throw rollBack;
    });
    await expect(upgrade).rejects.toBe(rollBack);
  });
});

describe('the list of runs', () => {
  it('has each run once while reports move their starts between pages', async () => {
    const pack = await publishedPackage(service, { queries: ['a', 'b', 'c', 'd', 'e', 'f'] });
    const tasks = await lease();
    const path = `/runs?package_id=${pack.id}&page_size=2`;
    const first = await service.get(path);
    service.clock.advance(MINUTE);
    const isShown = (task) => idsOf(first.items).includes(task.run_id);
    await send(service, ...tasks.map((task) => report(task, now() - (isShown(task) ? HOUR : 0))));
    const second = await service.get(`${path}&page_token=${first.next_page_token}`);
    const third = await service.get(`${path}&page_token=${second.next_page_token}`);
    expect(idsOf([first, second, third].flatMap((page) => page.items)).sort()).toEqual(idsOf(tasks).sort());
    expect(third.next_page_token).toBeNull();
  });

  it('has a filter for each count of Monitoring and of its summary', async () => {
    const queries = ['a', 'b', 'c', 'd', 'e', 'f', 'g', { text: 'h', platform: 'tiktok' }];
    const pack = await publishedPackage(service, { queries });
    const take = (worker_id, limit) => lease({ worker_id, limit, platforms: ['youtube'] });
    await take('one', 2);
    service.clock.advance(DAY);
    const [timedOut, broken, done, downloading] = await take('two', 5);
    await send(
      service,
      failure(timedOut),
      failure(broken, { error_code: 'BROKEN' }),
      failure(pack.sources[7], { started_at: fromNow(-2 * HOUR) }),
      yielding(done, 9),
      filtered(downloading),
    );
    const week = { from: businessDayOf(now() - 6 * DAY), to: businessDayOf(now()) };
    const sizeOf = async (filter) => (await runs({ ...filter, page_size: 3 })).length;
    const waiting = (filter) => service.list(`/waiting-tasks?${new URLSearchParams({ ...filter, page_size: 2 })}`);

    const monitoring = await service.get('/monitoring');
    expect(monitoring).toMatchObject({ running_task_count: 2, due_task_count: 3 });
    expect(monitoring.failures).toEqual([
      { error_code: 'LEASE_EXPIRED', run_count: 2 },
      { error_code: 'TIMEOUT', run_count: 2 },
      { error_code: 'BROKEN', run_count: 1 },
    ]);
    for (const { error_code, run_count } of monitoring.failures)
      expect(await sizeOf({ ...week, status: 'failed', error_code })).toBe(run_count);
    for (const { platform, source_type, running_task_count, due_task_count } of monitoring.queues) {
      const kind = { platform, source_type, is_sample: false };
      expect(await sizeOf({ ...kind, is_open: true })).toBe(running_task_count);
      expect(await waiting({ ...kind, is_due: true })).toHaveLength(due_task_count);
    }
    for (const { worker_id, running_task_count } of monitoring.workers)
      expect(await sizeOf({ worker_id, is_open: true })).toBe(running_task_count);
    expect(monitoring.unserved).toEqual([{ platform: 'tiktok', source_type: 'query', source_count: 1 }]);
    expect(await waiting({ platform: 'tiktok', include_upcoming: true })).toMatchObject([{ source_label: 'h' }]);
    expect((await waiting({})).map((task) => [task.wait_reason, task.attempt, task.error_code]).sort()).toEqual([
      ['no_worker', 1, null],
      ['queue', 2, 'LEASE_EXPIRED'],
      ['queue', 2, 'LEASE_EXPIRED'],
      ['retry_delay', 2, 'BROKEN'],
      ['retry_delay', 2, 'TIMEOUT'],
    ]);
    expect(await service.get('/waiting-tasks?page_size=1')).toMatchObject({ total_count: 5 });

    const summary = await service.get('/runs:summary?interval=hour');
    expect(summary).toMatchObject({ ...week, run_count: 8, open_count: 2, other_failure_count: 0 });
    for (const [status, count] of Object.entries(summary.by_status))
      expect([status, await sizeOf({ ...week, status })]).toEqual([status, count]);
    expect(summary.failures[1].buckets.map((bucket) => bucket.run_count)).toEqual([1, 1]);
    expect(await service.get('/runs:summary?worker_id=two')).toMatchObject({
      by_status: { running: 1, filtered: 1, succeeded: 1, failed: 2 },
    });
    expect(await sizeOf({ ...week, is_open: false })).toBe(6);
    expect(await sizeOf({ source_id: pack.sources[7].source_id })).toBe(1);
    expect(idsOf(await runs({ task_id: done.task_id }))).toEqual([done.run_id]);

    const starts = (await runs({ page_size: 4 })).map((run) => run.started_at);
    expect(starts).toEqual(starts.toSorted().reverse());
    const tooWide = await service.call('GET', '/runs:summary?interval=hour&from=2026-01-01&to=2026-02-01');
    expect(tooWide.body.error.code).toBe('RANGE_TOO_WIDE');
  });
});

import { afterEach, describe, expect, test } from 'vitest';
import { addDays, businessDayOf, toBusinessTime } from '../../core/calendar.ts';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { draftPackage, importFile, publishedPackage, QUERY_HEADER } from '../support/packages.ts';
import { candidates, report, send } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const { clock } = service;
const confirm = { confirm: true };
const NBA = { url: 'https://www.tiktok.com/@nba', platform: 'tiktok', name: 'Équipe NBA' };

const lease = async () => (await service.ok('POST', '/worker/tasks:lease', { worker_id: 'w', limit: 100 })).items;
const pathOf = ({ source_type, source_id }) => `/${source_type === 'query' ? 'queries' : 'accounts'}/${source_id}`;
const read = (source) => service.get(pathOf(source));
const patch = (source, body) => service.ok('PATCH', pathOf(source), body);
const bulk = (body) => service.ok('POST', '/sources:bulk-update', body);
const fromNow = (ms) => toBusinessTime(clock.now().getTime() + ms);
const idsOf = (sources) => sources.map((source) => source.source_id);
const labelsOf = (sources) => sources.map((source) => source.query_text ?? source.account_name);
const eventsOf = (pack) => service.list(`${pack.path}/frequency-events`);
const passing = (task, count = 10) => report(task, clock.now(), { candidates: candidates(1, count, 2, clock.now()) });
const failure = (task) => report(task, clock.now(), { status: 'failed', error_code: 'TIMEOUT' });
const auditOf = ({ source_id }) =>
  service.context.db.query(
    sql`SELECT * FROM operation_audit WHERE source_id = ${source_id} AND action <> 'source.create' ORDER BY audit_id`,
  );

async function refusal(method, path, body) {
  const reply = await service.call(method, path, body);
  return [reply.status, reply.body?.error?.code];
}

/** A package whose sources have each run once, just now, with a yield that keeps their periods. */
async function afterFirstRun(...queries) {
  const pack = await publishedPackage(service, { queries });
  await send(service, ...(await lease()).map((task) => passing(task)));
  return pack;
}

async function failEveryAttempt() {
  for (let attempt = 1; attempt <= 4; attempt++) {
    await send(service, ...(await lease()).map(failure));
    clock.advance(HOUR);
  }
}

// Every test starts with no sources.
afterEach(() => schedulingOf(service).removeAllSources());

describe('a period set by hand', () => {
  test('may be any step, counts from the last scheduled run, and leaves an event and an audit entry', async () => {
    const pack = await afterFirstRun('dunks');
    const [source] = pack.sources;
    clock.advance(2 * DAY);
    for (const [period, daysAhead] of [
      [1, 1],
      [3, 1],
      [5, 3],
      [14, 12],
      [30, 28],
      [7, 5],
    ]) {
      const changed = await patch(source, { schedule_period: period });
      expect(changed).toMatchObject({ schedule_period: period, next_run_at: fromNow(daysAhead * DAY) });
    }
    await patch(source, { schedule_period: 7 });

    const [events, audit] = [await eventsOf(pack), await auditOf(source)];
    expect([events.length, audit.length]).toEqual([6, 6]);
    expect(events[0]).toMatchObject({
      reason_code: 'MANUAL',
      old_schedule_period: 30,
      new_schedule_period: 7,
      triggered_by: audit[0].actor,
      next_run_at: fromNow(5 * DAY),
      run_id: null,
    });
    expect(audit[0]).toMatchObject({
      action: 'source.change_period',
      before_value: { schedule_period: 7 },
      after_value: { schedule_period: 1 },
    });
    clock.advance(5 * DAY - 1);
    expect(await lease()).toEqual([]);
    clock.advance(1);
    expect(idsOf(await lease())).toEqual([source.source_id]);
  });

  test('wins over the run under way, and the ladder goes on from it', async () => {
    const pack = await publishedPackage(service, { queries: ['dunks'] });
    const [task] = await lease();
    await patch(task, { schedule_period: 3 });
    expect(await lease()).toEqual([]);
    await send(service, passing(task, 0));
    expect(await read(task)).toMatchObject({ schedule_period: 3, next_run_at: fromNow(3 * DAY) });

    clock.advance(3 * DAY);
    await send(service, passing((await lease())[0], 0));
    expect((await eventsOf(pack)).map((event) => [event.reason_code, event.new_schedule_period])).toEqual([
      ['LOW_YIELD', 5],
      ['MANUAL', 3],
    ]);
  });

  test('does not put off a run that is due, and is no event in a draft', async () => {
    const { sources } = await publishedPackage(service, { queries: ['dunks'] });
    expect(await patch(sources[0], { schedule_period: 30 })).toMatchObject({ task_status: 'waiting' });

    const pack = await draftPackage(service);
    await importFile(service, pack, 'queries', `${QUERY_HEADER}\ndunks,youtube,low,7,a,b,c`);
    const [draft] = await service.list(`${pack.path}/queries`);
    expect(await patch(draft, { schedule_period: 0 })).toMatchObject({ status: 'draft', next_run_at: null });
    expect(await refusal('PATCH', pathOf(draft), { status: 'paused' })).toEqual([409, 'SOURCE_IS_DRAFT']);
    expect([await eventsOf(pack), idsOf(await lease())]).toEqual([[], idsOf(sources)]);
  });

  test('stays where it is locked', async () => {
    const { sources } = await publishedPackage(service, { queries: ['dunks'] });
    await patch(sources[0], { is_period_locked: true });
    await send(service, passing((await lease())[0], 0));
    expect(await read(sources[0])).toMatchObject({ schedule_period: 7, is_period_locked: true });
  });

  test('of 0 runs the source once more, after which it is read-only', async () => {
    const [source] = (await afterFirstRun('dunks', 'blocks')).sources;
    await patch(source, { schedule_period: 0 });
    await send(service, passing((await lease())[0]));
    expect(await read(source)).toMatchObject({ status: 'completed', next_run_at: null });
    for (const body of [{ schedule_period: 7 }, { status: 'paused' }, { category_l1: 'x' }]) {
      expect(await refusal('PATCH', pathOf(source), body)).toEqual([409, 'SOURCE_COMPLETED']);
    }
  });

  test('brings back a one-off that failed, as running it again does', async () => {
    const { sources } = await publishedPackage(service, { queries: ['a', 'b'].map((text) => ({ text, period: 0 })) });
    await failEveryAttempt();
    expect(await patch(sources[0], { schedule_period: 1 })).toMatchObject({ next_run_at: fromNow(20 * HOUR) });
    await service.ok('POST', `${pathOf(sources[1])}/run`);
    expect(idsOf(await lease())).toEqual([sources[1].source_id]);
    expect(await auditOf(sources[1])).toMatchObject([
      { action: 'source.run', before_value: { status: 'error' }, after_value: { next_run_at: fromNow(0) } },
    ]);
    clock.advance(20 * HOUR);
    expect(idsOf(await lease())).toContain(sources[0].source_id);
  });
});

describe('pausing', () => {
  test('holds back one source, whose missed slots are skipped, or made up for by one run', async () => {
    const [skipping, catchingUp, other] = (await afterFirstRun('a', 'b', 'c')).sources;
    expect(await refusal('POST', `${pathOf(skipping)}/pause`, {})).toEqual([400, 'INVALID_REQUEST']);
    await service.ok('POST', `${pathOf(skipping)}/pause`, confirm);
    await patch(catchingUp, { status: 'paused' });
    clock.advance(30 * DAY);
    const tasks = await lease();
    expect(idsOf(tasks)).toEqual([other.source_id]);

    const resumed = await service.ok('POST', `${pathOf(skipping)}/resume`);
    expect(resumed).toMatchObject({ status: 'active', schedule_period: 7, next_run_at: fromNow(5 * DAY) });
    await service.ok('POST', `${pathOf(catchingUp)}/resume`, { catch_up: true });
    const [task, ...more] = await lease();
    await send(service, passing(task), passing(tasks[0]));
    expect([task.source_id, more, await lease()]).toEqual([catchingUp.source_id, [], []]);
    expect((await auditOf(skipping)).map((entry) => entry.action)).toEqual(['source.pause', 'source.resume']);
  });

  test('lets a run finish, holds its retry, and keeps a first run due', async () => {
    const { sources } = await publishedPackage(service, { queries: ['a', 'b', 'never ran'] });
    await patch(sources[2], { status: 'paused' });
    const [finishing, failing] = await lease();
    await bulk({ filter: {}, changes: { status: 'paused' }, ...confirm });
    await send(service, passing(finishing), failure(failing));
    clock.advance(HOUR);
    expect([await lease(), await read(finishing)]).toMatchObject([[], { status: 'paused', candidate_count_7d: 10 }]);

    await bulk({ filter: {}, changes: { status: 'active' }, ...confirm });
    expect(await lease()).toMatchObject([
      { task_id: failing.task_id, attempt: 2 },
      { source_id: sources[2].source_id, attempt: 1 },
    ]);
  });

  test.each([false, true])('a package leaves a paused source paused (catch-up: %s)', async (catch_up) => {
    const pack = await afterFirstRun('weekly', 'paused', { text: 'monthly', period: 30 });
    const [weekly, paused, monthly] = pack.sources;
    await patch(paused, { status: 'paused' });
    await service.ok('POST', `${pack.path}/pause`, confirm);
    clock.advance(20 * DAY);
    expect([await lease(), await read(weekly)]).toMatchObject([[], { is_enabled: false, task_status: null }]);

    await service.ok('POST', `${pack.path}/resume`, { ...confirm, catch_up });
    expect([await read(weekly), await read(paused), await read(monthly)]).toMatchObject([
      { next_run_at: fromNow(catch_up ? 0 : DAY) },
      { status: 'paused' },
      { next_run_at: fromNow(10 * DAY) },
    ]);
    expect(idsOf(await lease())).toEqual(catch_up ? [weekly.source_id] : []);
  });

  const enable = (enabled_platforms) => async (pack) => {
    await service.ok('PATCH', pack.path, { enabled_platforms });
    await service.ok('POST', `${pack.path}/publish`, confirm);
  };
  const setStatus = (status) => (pack) => patch(pack.sources[0], { status });
  const act = (action) => (pack) => service.ok('POST', `${pack.path}/${action}`, confirm);

  test.each([
    ['a source', setStatus('paused'), setStatus('active')],
    ['a package', act('pause'), act('resume')],
    ['a platform', enable(['tiktok']), enable(['youtube'])],
  ])('%s keeps a run that was already due', async (_, hold, release) => {
    const pack = await afterFirstRun('weekly');
    const next_run_at = fromNow(7 * DAY);
    clock.advance(7 * DAY + HOUR);
    await hold(pack);
    clock.advance(MINUTE);
    await release(pack);
    expect(await read(pack.sources[0])).toMatchObject({ next_run_at, task_status: 'waiting' });
    expect(idsOf(await lease())).toEqual(idsOf(pack.sources));
  });

  test('twice over owes only the runs that were due before the first pause', async () => {
    const pack = await afterFirstRun({ text: 'due', period: 1 }, 'source first', 'package first');
    const [due, sourceFirst, packageFirst] = pack.sources;
    clock.advance(2 * DAY);
    await patch(sourceFirst, { status: 'paused' });
    await act('pause')(pack);
    clock.advance(6 * DAY);
    for (const source of [due, packageFirst]) await patch(source, { status: 'paused' });
    await act('resume')(pack);
    await act('pause')(pack);
    await act('resume')(pack);
    await bulk({ filter: {}, changes: { status: 'active' }, ...confirm });
    expect(idsOf(await lease())).toEqual([due.source_id]);
  });

  test('a platform that is switched on again skips the slots that it missed', async () => {
    const pack = await afterFirstRun('dunks', { text: 'dunks', platform: 'tiktok', period: 30 });
    await enable(['tiktok'])(pack);
    clock.advance(20 * DAY);
    await enable(['tiktok', 'youtube'])(pack);
    expect([await lease(), await read(pack.sources[0])]).toMatchObject([[], { next_run_at: fromNow(DAY) }]);
  });
});

describe('editing and deleting', () => {
  test('changes the schedule at once and the text in the draft, or neither', async () => {
    const { sources } = await publishedPackage(service, { queries: ['dunks', 'blocks'], accounts: [NBA] });
    const [dunks, , account] = sources;
    expect((await service.call('PATCH', pathOf(dunks), { priority: 'high', query_text: 'BLOCKS' })).status).toBe(409);
    expect(await read(dunks)).toMatchObject({ priority: 'normal', draft_changes: null });

    expect(await patch(account, { priority: 'high', account_name: 'League' })).toMatchObject({
      priority: 'high',
      account_name: NBA.name,
      draft_changes: { account_name: 'League' },
    });
    expect(idsOf(await lease())[0]).toBe(account.source_id);
  });

  test('refuses what it does not understand', async () => {
    const [source] = (await publishedPackage(service, { queries: ['dunks'] })).sources;
    for (const body of [{ schedule_period: 2 }, { period: 3 }, { status: 'completed' }, { account_name: 'x' }]) {
      expect((await service.call('PATCH', pathOf(source), body)).status).toBe(400);
    }
    expect(await refusal('PATCH', `/accounts/${source.source_id}`, {})).toEqual([404, 'SOURCE_NOT_FOUND']);
    expect(await refusal('DELETE', pathOf(source))).toEqual([400, 'INVALID_REQUEST']);
    expect(await auditOf(source)).toEqual([]);
  });

  test('keeps the figures of a deleted source, and completes the package with the last unfinished one', async () => {
    const pack = await afterFirstRun({ text: 'once', period: 0 }, 'a', 'b');
    const [once, a, b] = pack.sources;
    expect((await service.call('PATCH', pathOf(a), { schedule_period: -1 })).status).toBe(204);
    expect(await refusal('GET', pathOf(a))).toEqual([404, 'SOURCE_NOT_FOUND']);
    expect(await auditOf(a)).toMatchObject([{ action: 'source.delete', before_value: { query_text: 'a' } }]);
    expect((await service.get(pack.path)).status).not.toBe('completed');

    await service.ok('DELETE', `${pathOf(b)}?confirm=true`);
    expect((await service.get(pack.path)).status).toBe('completed');
    expect((await service.get(`${pack.path}/metrics`)).candidate_count).toBe(30);
    expect(await refusal('DELETE', `${pathOf(once)}?confirm=true`)).toEqual([409, 'PACKAGE_COMPLETED']);
  });
});

describe('changes in bulk', () => {
  test('count first, then change what the filter or the ids name', async () => {
    const pack = await afterFirstRun('nba a', { text: 'nba b', period: 3 }, { text: 'nba c', period: 0 }, 'golf');
    const elsewhere = await publishedPackage(service, { queries: ['nba a'] });
    const request = { filter: { package_id: pack.id, keyword: 'NBA' }, changes: { schedule_period: 3 } };
    const counts = { matched_count: 3, changed_count: 1 };
    expect([await bulk({ ...request, dry_run: true }), await eventsOf(pack)]).toMatchObject([
      { dry_run: true, ...counts },
      [],
    ]);
    expect(await bulk({ ...request, ...confirm })).toEqual({ dry_run: false, ...counts });
    expect((await service.list('/sources')).map((source) => source.schedule_period)).toEqual([3, 3, 0, 7, 7]);
    expect(await eventsOf(pack)).toMatchObject([{ source_label: 'nba a', reason_code: 'MANUAL' }]);

    const chosen = [pack.sources[3], elsewhere.sources[0]];
    await bulk({ source_ids: idsOf(chosen), changes: { priority: 'low', is_period_locked: true }, ...confirm });
    expect(idsOf(await service.list('/sources?priority=low'))).toEqual(idsOf(chosen));
    expect(await auditOf(chosen[1])).toMatchObject([
      { package_id: elsewhere.id, after_value: { is_period_locked: true } },
    ]);
  });

  test('change no more than the dry run showed, given its fingerprint or its ids', async () => {
    const { sources } = await publishedPackage(service, { queries: ['nba a', 'nba b'] });
    const request = { filter: { keyword: 'nba' }, changes: { priority: 'low' } };
    const { fingerprint, source_ids } = await bulk({ ...request, dry_run: true });
    await publishedPackage(service, { queries: ['nba late'] });
    await patch(sources[1], { priority: 'low' });
    const stale = { ...request, fingerprint, ...confirm };
    expect(await refusal('POST', '/sources:bulk-update', stale)).toEqual([409, 'SELECTION_CHANGED']);
    expect(labelsOf(await service.list('/sources?priority=low'))).toEqual(['nba b']);

    await bulk({ ...request, source_ids, ...confirm });
    expect(labelsOf(await service.list('/sources?priority=low'))).toEqual(['nba a', 'nba b']);
    const again = await bulk({ ...request, dry_run: true });
    expect((await bulk({ ...stale, fingerprint: again.fingerprint })).changed_count).toBe(1);
  });

  test.each([
    ['no confirmation', { filter: {}, changes: { status: 'paused' } }],
    ['no selection', { changes: { status: 'paused' }, ...confirm }],
    ['a misspelt filter', { filter: { platfrom: 'tiktok' }, changes: { status: 'paused' }, ...confirm }],
    ['no change', { filter: {}, changes: {}, ...confirm }],
    ['a deletion', { filter: {}, changes: { schedule_period: -1 }, ...confirm }],
  ])('are refused with %s', async (_, body) => {
    expect(await refusal('POST', '/sources:bulk-update', body)).toEqual([400, 'INVALID_REQUEST']);
  });
});

describe('lists', () => {
  test('filter within a package and across packages', async () => {
    const first = await publishedPackage(service, {
      queries: ['100% Dunks', { text: 'ÉLAN_x', period: 0, priority: 'high', categories: ['a', 'b', 'c'] }],
      accounts: [NBA],
    });
    const day = businessDayOf(clock.now());
    clock.advance(DAY);
    const second = await publishedPackage(service, { queries: ['扣篮 dunks'] });
    await patch(second.sources[0], { status: 'paused' });

    const expected = {
      'page_size=1': ['100% Dunks', 'ÉLAN_x', NBA.name, '扣篮 dunks'],
      'keyword=DUNK': ['100% Dunks', '扣篮 dunks'],
      'keyword=%25': ['100% Dunks'],
      'keyword=.*[%5C': [],
      'keyword=_': ['ÉLAN_x'],
      'keyword=é': ['ÉLAN_x', NBA.name],
      'keyword=@NBA': [NBA.name],
      'keyword=扣篮': ['扣篮 dunks'],
      [`keyword=${first.sources[0].source_id}`]: ['100% Dunks'],
      'platform=tiktok': [NBA.name],
      'source_type=account': [NBA.name],
      'status=paused': ['扣篮 dunks'],
      'schedule_period=0': ['ÉLAN_x'],
      'priority=high&category_l1=a&category_l2=b&category_l3=c': ['ÉLAN_x'],
      [`to=${day}&keyword=dunks`]: ['100% Dunks'],
      [`from=${addDays(day, 1)}`]: ['扣篮 dunks'],
    };
    for (const [query, labels] of Object.entries(expected)) {
      expect(labelsOf(await service.list(`/sources?${query}`)), query).toEqual(labels);
    }
    expect(await service.list(`${second.path}/queries?keyword=dunks`)).toMatchObject([
      { package_name: second.name, is_sample: false },
    ]);
    for (const query of ['schedule_period=', 'status=deleted', 'keyword=%00', 'sort=last_run&page_token=InEi']) {
      expect((await service.call('GET', `/sources?${query}`)).status, query).toBe(400);
    }
  });

  test('say whether a task waits or runs, and when the last run began', async () => {
    const [source] = (await publishedPackage(service, { queries: ['dunks'] })).sources;
    expect(source).toMatchObject({ task_status: 'waiting', last_run_at: null });
    const [task] = await lease();
    expect((await read(source)).task_status).toBe('running');
    await send(service, passing(task));
    expect(await read(source)).toMatchObject({ task_status: null, last_run_at: fromNow(0) });
  });

  test('by last run neither skip nor repeat on ties, nor while runs and sources arrive', async () => {
    const pack = await publishedPackage(service, { queries: ['never', 'old', 'tie 1', 'tie 2', 'tie 3', 'voided'] });
    const [never, old, ...recent] = pack.sources;
    const runs = recent.map((source) => report(source, clock.now(), { status: 'filtered' }));
    await send(service, report(old, clock.now().getTime() - HOUR), ...runs);
    await send(service, { ...runs[3], revision: 2, status: 'voided' });
    const path = `${pack.path}/queries?sort=last_run&page_size=2`;
    let page = await service.get(path);
    const seen = labelsOf(page.items);

    clock.advance(MINUTE);
    const finished = { ...runs[0], revision: 2, status: 'succeeded' };
    await send(service, report(never, clock.now()), report(old, clock.now()), finished);
    await importFile(service, pack, 'queries', `${QUERY_HEADER}\nnew,youtube,low,7,a,b,c`);
    while (page.next_page_token) {
      page = await service.get(`${path}&page_token=${page.next_page_token}`);
      seen.push(...labelsOf(page.items));
    }
    expect(seen).toEqual(['tie 1', 'tie 2', 'tie 3', 'old', 'never', 'voided', 'new']);
    expect(labelsOf(await service.list(path))).toEqual(['never', 'old', 'tie 1', 'tie 2', 'tie 3', 'voided', 'new']);
  });

  test('count sources by period, and the paused apart', async () => {
    const pack = await publishedPackage(service, { queries: ['a', 'b', { text: 'c', period: 0 }], accounts: [NBA] });
    await patch(pack.sources[0], { status: 'paused' });
    const { source_count, periods, paused } = await service.get(`${pack.path}/period-distribution`);
    expect([source_count, paused.share]).toEqual([4, 0.25]);
    expect(periods.map((period) => period.source_count)).toEqual([0, 0, 0, 2, 0, 0, 1]);
    expect(periods[3]).toEqual({ schedule_period: 7, source_count: 2, query_count: 1, account_count: 1, share: 0.5 });
  });
});

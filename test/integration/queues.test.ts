import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { HOUR } from '../../core/clock.ts';
import { migratePostgres } from '../../infra/migrations.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import { provisionStorage } from '../support/adapters.ts';
import { runCli } from '../support/cli.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, ndjson, report, send } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';
import { openDatabase } from '../support/storage.ts';

const service = useService();
const now = () => service.clock.now().getTime();
const run = (source, count, overrides) =>
  report(source, now(), { candidates: candidates(0, count, 0, now()), ...overrides });
const stray = (source_id, count, overrides) => run({ source_type: 'query', source_id }, count, overrides);
const fetched = async (pack) => (await service.get(`${pack.path}/metrics`)).candidate_count;
const itemsOf = (queue, { run_id }) => service.list(`/${queue}-queue?status=all&run_id=${run_id}`);
const newPackage = () => publishedPackage(service, { queries: ['dunks'] });

async function act(path, body) {
  const result = await service.ok('POST', path, body);
  await service.sync();
  return result;
}

let engineer;
beforeAll(async () => {
  engineer = service.as((await service.ok('POST', '/tokens', { name: 'eng', role: 'engineer' })).token);
});

it('closes the task of a leased run that is assigned, also through a later revision', async () => {
  const pack = await publishedPackage(service, { queries: ['one', 'two'] });
  const { lease, renew, waitForScheduler } = schedulingOf(service);
  const [done, going] = await lease();
  await send(service, run(done, 1, { package_id: null }), run(going, 1, { package_id: null, status: 'filtered' }));
  expect((await renew(done)).status).toBe(200);
  for (const { run_id, source_id } of [done, going]) {
    await service.ok('POST', '/unassigned-queue:assign', { filter: { run_id }, source_id });
  }
  await service.sync();
  expect([(await renew(done)).status, (await renew(going)).status]).toEqual([409, 200]);
  await send(service, run(going, 2, { package_id: null, revision: 2 }));
  await waitForScheduler();
  expect((await renew(going)).status).toBe(409);
  expect(await fetched(pack)).toBe(3);
});

it('remembers an assignment through redelivery, later revisions and a rebuild', async () => {
  const pack = await newPackage();
  const first = stray('old-1', 2);
  await send(service, first);
  const [{ held_id }] = await itemsOf('unassigned', first);
  const { source_id } = pack.sources[0];
  expect(await act(`/unassigned-queue/${held_id}/assign`, { source_id })).toEqual({ handled: 1, skipped: 0 });
  expect(await fetched(pack)).toBe(2);
  await send(service, first, stray('old-1', 5, { run_id: first.run_id, revision: 2 }));
  expect(await itemsOf('unassigned', first)).toMatchObject([{ status: 'resolved', assigned_source_id: source_id }]);
  expect(await itemsOf('quality', first)).toEqual([]);
  expect(await fetched(pack)).toBe(5);
  expect((await runCli(service, ['rebuild'])).code).toBe(0);
  expect(await fetched(pack)).toBe(5);
});

it('assigns over a filter, keeping the batch and revising the sealed day as the engineer', async () => {
  const pack = await newPackage();
  const started_at = new Date(now() - 72 * HOUR).toISOString();
  const reports = [stray('old-2', 1, { started_at }), stray('old-2', 2, { started_at }), stray('old-3', 4)];
  const { batch_id } = await act('/backfills?reason=old', ndjson(reports));
  expect(await service.get(`/unassigned-queue/summary?batch_id=${batch_id}`)).toMatchObject({
    total: 3,
    groups: [{ reason_code: 'NO_PACKAGE', source_id: 'old-2', count: 2 }, { count: 1 }],
  });
  const { source_id } = pack.sources[0];
  await engineer.ok('POST', '/unassigned-queue:assign', { filter: { keyword: 'OLD-2' }, source_id, reason: 'Renamed' });
  await service.sync();
  expect(await fetched(pack)).toBe(3);
  expect(await service.list(`/unassigned-queue?batch_id=${batch_id}`)).toMatchObject([{ source_id: 'old-3' }]);
  const [revision] = await service.context.db.query({
    text: 'SELECT * FROM day_revision WHERE package_id = $1',
    values: [pack.id],
  });
  expect(revision).toMatchObject({ actor: expect.stringContaining('eng'), reason: 'Renamed', batch_id });
  const audit = await service.list(`/audit-log?package_id=${pack.id}`);
  expect(audit.filter(({ action }) => action === 'queue.assign')).toHaveLength(2);
});

it('shows the new reason of a retry that fails, and keeps a dismissed item', async () => {
  const early = stray('old-4', 0, { started_at: new Date(now() + HOUR).toISOString() });
  await send(service, early);
  const [{ held_id }] = await itemsOf('quality', early);
  service.clock.advance(HOUR);
  await act(`/quality-queue/${held_id}/retry`);
  expect(await itemsOf('unassigned', early)).toMatchObject([{ held_id, status: 'open', reason_code: 'NO_PACKAGE' }]);
  await service.ok('POST', '/unassigned-queue:dismiss', { held_ids: [held_id], reason: 'A trial' });
  await send(service, early);
  expect(await service.list(`/unassigned-queue?run_id=${early.run_id}`)).toEqual([]);
  expect(await service.get(`/unassigned-queue/${held_id}`)).toMatchObject({
    status: 'dismissed',
    note: 'A trial',
    message: ndjson([early]),
  });
  expect(await service.ok('POST', '/unassigned-queue:reopen', { filter: {} })).toEqual({ handled: 1, skipped: 0 });
});

it('holds only the report that the warehouse refuses, until a higher revision counts', async () => {
  const pack = await newPackage();
  const { clickhouse } = service.context;
  await clickhouse.command("ALTER TABLE report ADD CONSTRAINT picky CHECK error_code != 'POISON'");
  const [source] = pack.sources;
  const poison = run(source, 8, { error_code: 'POISON' });
  await send(service, run(source, 1), run(source, 2), poison, run(source, 4));
  expect(await fetched(pack)).toBe(7);
  expect(await itemsOf('quality', poison)).toMatchObject([{ reason_code: 'WAREHOUSE_REFUSED', status: 'open' }]);
  await send(service, { ...poison, revision: 2, error_code: null });
  expect(await itemsOf('quality', poison)).toMatchObject([{ status: 'resolved' }]);
});

it('shows a message that is not text, and does not retry it', async () => {
  await service.context.log.append([{ key: 'junk', value: Buffer.from([0xff, 0]), headers: {} }]);
  await service.sync();
  const [{ held_id }] = await service.list('/quality-queue?reason_code=MALFORMED');
  expect(await service.get(`/quality-queue/${held_id}`)).toMatchObject({ message: '/wA=', message_encoding: 'base64' });
  expect(await service.ok('POST', `/quality-queue/${held_id}/retry`)).toEqual({
    handled: 0,
    skipped: 1,
    skipped_for: [{ reason_code: 'NOT_A_REPORT', count: 1, held_ids: [held_id] }],
  });
});

const reasonsOf = ({ skipped_for = [] }) => Object.fromEntries(skipped_for.map((one) => [one.reason_code, one.count]));

describe('a bulk action with a snapshot', () => {
  it.each(['assign', 'retry', 'dismiss'])('does not %s what arrived after the count', async (action) => {
    const { source_id } = (await newPackage()).sources[0];
    const filter = { source_id: `late-${action}` };
    const arrive = (count) => send(service, ...Array.from({ length: count }, () => stray(filter.source_id, 1)));
    await arrive(3);
    const { total, snapshot } = await service.get(`/unassigned-queue/summary?source_id=${filter.source_id}`);
    await arrive(2);
    expect(await act(`/unassigned-queue:${action}`, { filter, snapshot, source_id })).toEqual({
      handled: total,
      skipped: 0,
    });
    const items = await service.list(`/unassigned-queue?status=all&source_id=${filter.source_id}`);
    expect(items.map((item) => item.handled_by !== null)).toEqual([false, false, true, true, true]);
  });

  it('is refused when an older item has taken the place of one that was counted', async () => {
    const filter = { source_id: 'swapped' };
    await send(service, stray('swapped', 1), stray('swapped', 1), stray('swapped', 1));
    const [, middle, oldest] = await service.list('/unassigned-queue?source_id=swapped');
    await act(`/unassigned-queue/${oldest.held_id}/dismiss`);
    const { snapshot } = await service.get('/unassigned-queue/summary?source_id=swapped');
    await act(`/unassigned-queue/${oldest.held_id}/reopen`);
    await act(`/unassigned-queue/${middle.held_id}/dismiss`);
    const { status, body } = await service.call('POST', '/unassigned-queue:dismiss', { filter, snapshot });
    expect([status, body.error.code]).toEqual([409, 'QUEUE_CHANGED']);
    expect(await service.list('/unassigned-queue?source_id=swapped')).toHaveLength(2);
  });
});

it('assigns only what will then count, and says why it skipped the rest', async () => {
  const [pack, other] = [await newPackage(), await newPackage()];
  const { source_id } = pack.sources[0];
  const grows = report(pack.sources[0], now(), { counts: { candidate_count: 1, asset_write_count: 2 } });
  const early = run(other.sources[0], 1, { started_at: new Date(now() + HOUR).toISOString() });
  const earlyStray = stray('old-5', 4, { started_at: early.started_at });
  await send(service, grows, early, earlyStray);
  service.clock.advance(HOUR);
  const items = (await Promise.all([grows, early, earlyStray].map((one) => itemsOf('quality', one)))).flat();
  expect(items[0].facts).toEqual({
    figure: 'asset_write_count',
    count: 2,
    earlier_figure: 'candidate_count',
    earlier_count: 1,
  });
  const held_ids = items.map((item) => item.held_id);

  const result = await act('/quality-queue:assign', { held_ids, source_id });
  expect([result.handled, reasonsOf(result)]).toEqual([1, { COUNTS_GROW: 1, NAMES_ITS_SOURCE: 1 }]);
  expect([await fetched(pack), await fetched(other)]).toEqual([4, 0]);
  expect(await itemsOf('quality', grows)).toMatchObject([
    { status: 'open', assigned_source_id: null, handled_by: null },
  ]);
  const reopened = await act('/quality-queue:reopen', { held_ids: held_ids.slice(0, 2) });
  expect(reasonsOf(reopened)).toEqual({ ALREADY_OPEN: 2 });
});

describe('an assignment that is taken back', () => {
  const assign = ({ run_id }, { source_id }) => act('/unassigned-queue:assign', { filter: { run_id }, source_id });
  const unassign = ({ run_id }) => act('/unassigned-queue:unassign', { filter: { run_id } });
  const statusesOf = async (one) => (await itemsOf('unassigned', one)).map((item) => [item.revision, item.status]);
  const expectVerified = async () =>
    expect(await service.ok('POST', '/system/verify')).toMatchObject({ is_consistent: true });

  it('returns the figures to what they were, opens every revision, and can be made again', async () => {
    const [wrong, right] = [await newPackage(), await newPackage()];
    const at = now() - 72 * HOUR;
    const written = (count) => ({ started_at: new Date(at).toISOString(), candidates: candidates(900, count, 4, at) });
    await send(service, run(wrong.sources[0], 0, { candidates: candidates(900, 2, 4, now()) }));
    const figures = () => Promise.all([`${wrong.path}/metrics`, `${wrong.path}/queries`, '/overview'].map(service.get));
    const first = stray('old-6', 0, written(3));
    await send(service, first);
    const before = await figures();
    await assign(first, wrong.sources[0]);
    await send(service, { ...first, revision: 2, ...written(5) });
    expect(await fetched(wrong)).toBe(7);

    const [{ held_id }] = await itemsOf('unassigned', first);
    const result = await engineer.ok('POST', `/unassigned-queue/${held_id}/unassign`, { reason: 'Wrong package' });
    expect(result).toEqual({ handled: 1, skipped: 0 });
    await send(service, first);
    expect(await figures()).toEqual(before);
    expect(await itemsOf('unassigned', first)).toMatchObject([
      { revision: 2, status: 'open', reason_code: 'NO_PACKAGE', assigned_source_id: null },
      { revision: 1, status: 'open', assigned_source_id: null, note: 'Wrong package' },
    ]);
    expect(await service.list(`/audit-log?package_id=${wrong.id}&action=queue.unassign`)).toMatchObject([
      { source_id: wrong.sources[0].source_id, actor: expect.stringContaining('eng') },
    ]);
    expect((await service.list(`/revisions?package_id=${wrong.id}`))[0]).toMatchObject({
      reason: 'Wrong package',
      after: { candidate_count: 0 },
    });
    await expectVerified();
    expect(reasonsOf(await act(`/unassigned-queue/${held_id}/unassign`))).toEqual({ NOT_ASSIGNED: 1 });

    await assign(first, wrong.sources[0]);
    expect(await fetched(wrong)).toBe(7);
    await unassign(first);
    await assign(first, right.sources[0]);
    expect((await runCli(service, ['rebuild'])).code).toBe(0);
    expect([await fetched(wrong), await fetched(right)]).toEqual([2, 5]);
    await expectVerified();
  });

  it('stops a leased run counting, though the scheduler was sent a copy of it', async () => {
    const pack = await publishedPackage(service, { queries: ['leased'] });
    const task = (await schedulingOf(service).lease()).find((one) => one.package_id === pack.id);
    await send(service, run(task, 3, { package_id: null }));
    await service.ok('POST', '/unassigned-queue:assign', {
      filter: { run_id: task.run_id },
      source_id: task.source_id,
    });
    expect(await unassign(task)).toEqual({ handled: 1, skipped: 0 });
    expect([await fetched(pack), await statusesOf(task)]).toEqual([0, [[1, 'open']]]);
  });

  it.each([1, 2])('leaves a run that its crawler has since placed, as revision %i', async (revision) => {
    const pack = await newPackage();
    const lost = run(pack.sources[0], 2, { package_id: null });
    await send(service, lost);
    await assign(lost, pack.sources[0]);
    await send(service, { ...lost, package_id: pack.id, revision });
    expect(reasonsOf(await unassign(lost))).toEqual({ REPLACED: 1 });
    expect([await fetched(pack), await statusesOf(lost)]).toEqual([2, [[1, 'resolved']]]);
  });

  it('is finished without being asked for again, after failing halfway', async () => {
    const pack = await newPackage();
    const lost = stray('old-7', 2);
    await send(service, lost);
    await assign(lost, pack.sources[0]);
    const { clickhouse } = service.context;
    const { command } = clickhouse;
    const failing = vi
      .spyOn(clickhouse, 'command')
      .mockImplementation((sql, values) =>
        sql.startsWith('DELETE FROM report') ? Promise.reject(new Error('A planted fault')) : command(sql, values),
      );
    await expect(unassign(lost)).rejects.toThrow();
    failing.mockRestore();
    await service.sync();
    expect([await fetched(pack), await statusesOf(lost)]).toEqual([0, [[1, 'open']]]);
  });
});

it('upgrades the items and assignments that earlier undos left behind', async () => {
  const storage = await provisionStorage();
  // The embedded cluster comes fully migrated, and this test needs an earlier one.
  await rm(join(storage.config.dataDir, 'postgres'), { recursive: true, force: true });
  const db = await openDatabase(storage.config);
  onTestFinished(() => db.close().finally(storage.dispose));
  await migratePostgres(
    db,
    migrationsOf('postgres').filter(({ name }) => name < '0019'),
  );
  await db.transaction((tx) =>
    tx.runScript(`
      INSERT INTO backfill_batch (batch_id, status, actor, created_at)
      VALUES ('first', 'loaded', 'eng', '2026-01-01'), ('second', 'undone', 'eng', '2026-01-02');
      INSERT INTO operation_audit (audit_id, action, actor, batch_id, created_at)
      SELECT batch_id, 'backfill.load', actor, batch_id, created_at FROM backfill_batch;
      INSERT INTO held_report (
        queue, revision, reason_code, detail, message, origin, actor, message_sha256, run_id, batch_id, received_at, status
      )
      SELECT 'unassigned', 1, 'NO_PACKAGE', '', '', 'backfill', 'eng', run, run, batch, day::timestamptz, status
      FROM (VALUES
        ('twice', 'second', '2026-01-01', 'open'), ('undone', 'second', '2026-01-02', 'resolved'),
        ('assigned', 'first', '2026-01-01', 'resolved')
      ) AS item (run, batch, day, status);
      INSERT INTO run_assignment VALUES ('undone', 1, 'a'), ('assigned', 1, 'a')`),
  );
  await migratePostgres(db);
  expect(await db.query('SELECT * FROM held_report ORDER BY run_id')).toMatchObject([
    { run_id: 'assigned', status: 'resolved', is_placed: true },
    { run_id: 'twice', status: 'open', batch_id: 'first', batch_ids: ['first'] },
    { run_id: 'undone', status: 'undone', is_placed: false },
  ]);
  expect(await db.query('SELECT run_id FROM run_assignment')).toEqual([{ run_id: 'assigned' }]);
});

it('names packages and sources, and finds items by those names', async () => {
  const claimed = await publishedPackage(service, { name: '羽毛球', queries: ['smash'] });
  const owner = await publishedPackage(service, { name: 'Curling', queries: ['Épée 集锦'] });
  const mixed = run(owner.sources[0], 1, { package_id: claimed.id });
  await send(service, mixed);
  const names = { package: { name: '羽毛球' }, source: { name: 'Épée 集锦', package: { name: 'Curling' } } };
  const found = (keyword) => service.list(`/unassigned-queue?status=all&keyword=${encodeURIComponent(keyword)}`);
  for (const keyword of ['羽毛', 'éPÉE', 'curling']) expect(await found(keyword)).toMatchObject([names]);
  expect((await service.get(`/unassigned-queue/summary?run_id=${mixed.run_id}`)).groups).toMatchObject([names]);
  await act('/unassigned-queue:assign', { filter: { run_id: mixed.run_id }, source_id: claimed.sources[0].source_id });
  expect(await found('smash')).toMatchObject([{ assigned_source: { name: 'smash', package: { name: '羽毛球' } } }]);
});

it('names in the audit log the source that a dismissed report claims, if it exists', async () => {
  const packs = [await newPackage(), await newPackage()];
  const reports = [...packs.map(({ sources }) => run(sources[0], 1, { package_id: null })), stray('nobody', 1)];
  await send(service, ...reports);
  const items = await Promise.all(reports.map((one) => itemsOf('unassigned', one)));
  await act('/unassigned-queue:dismiss', { held_ids: items.flat().map(({ held_id }) => held_id) });
  const records = await service.list('/audit-log?action=queue.dismiss');
  expect(reports.map(({ run_id }) => records.find(({ after_value }) => after_value.run_id === run_id))).toMatchObject([
    ...packs.map(({ id, sources }) => ({ package_id: id, source_id: sources[0].source_id })),
    { package_id: null, source_id: null },
  ]);
});

it.each([
  ['dismiss', {}, 400],
  ['dismiss', { filter: { sorce_id: 'x' } }, 400],
  ['dismiss', { held_ids: ['999999'] }, 404],
  ['dismiss', { filter: {}, reason: ' \u3000' }, 400],
  ['dismiss', { held_ids: ['1'], snapshot: '1_1' }, 400],
  ['assign', { filter: {} }, 400],
  ['assign', { filter: {}, source_id: 'nothing' }, 404],
])('refuses to %s with %j', async (action, body, status) => {
  expect((await service.call('POST', `/unassigned-queue:${action}`, body)).status).toBe(status);
});

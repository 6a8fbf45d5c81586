import { beforeAll, expect, it } from 'vitest';
import { HOUR } from '../../src/core/clock.ts';
import { runCli } from '../support/cli.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, ndjson, report, send } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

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
  const [revision] = await service.context.db.query('SELECT * FROM day_revision WHERE package_id = $1', [pack.id]);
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
  expect(await service.ok('POST', `/quality-queue/${held_id}/retry`)).toEqual({ handled: 0, skipped: 1 });
});

it.each([
  ['dismiss', {}, 400],
  ['dismiss', { filter: { sorce_id: 'x' } }, 400],
  ['dismiss', { held_ids: ['999999'] }, 404],
  ['assign', { filter: {} }, 400],
  ['assign', { filter: {}, source_id: 'nothing' }, 404],
])('refuses to %s with %j', async (action, body, status) => {
  expect((await service.call('POST', `/unassigned-queue:${action}`, body)).status).toBe(status);
});

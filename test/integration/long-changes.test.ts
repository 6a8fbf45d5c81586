import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { finishInterruptedChanges } from '../../catalog/changes/long-changes.ts';
import { HOUR } from '../../core/clock.ts';
import { completePackages } from '../../scheduler/package-progress.ts';
import { schedules } from '../../scheduler/schedules.ts';
import { refreshMirrors } from '../../warehouse/write/mirror.ts';
import { isOnServers } from '../support/adapters.ts';
import { draftPackage, publishedPackage, QUERY_HEADER, upload } from '../support/packages.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const { lease, deliver, yielding } = schedulingOf(service);
// Too many for one transaction, with either kind of Postgres.
const COUNT = 1500;
const LINES = Array.from({ length: COUNT }, (_, index) => `query ${index},youtube,normal,7,体育,球类,篮球`);

// The tests follow one package from its import to the deletion of its sources.
let pack;
beforeAll(async () => void (pack = await draftPackage(service)));
afterEach(() => vi.restoreAllMocks());

const publish = () => service.call('POST', `${pack.path}/publish`, { confirm: true });
const validate = (lines) => service.ok('POST', `${pack.path}/queries:validate-import`, upload(lines.join('\n')));
const commit = ({ batch_id }) => service.call('POST', `${pack.path}/queries:import`, { batch_id });
const countOf = async (from) =>
  (await service.context.db.query({ text: `SELECT count(*) FROM ${from} AND package_id = $1`, values: [pack.id] }))[0]
    .count;

/** Starts `work` in the second step that calls this method of the schedules, and gives its result. */
function inSecondStep(method, work) {
  const original = schedules[method];
  return new Promise((resolve) => {
    vi.spyOn(schedules, method)
      .mockImplementationOnce(original)
      .mockImplementationOnce(async (...args) => {
        const working = work();
        resolve(working);
        // On a server these steps share a transaction, which nobody may have to wait for.
        if (isOnServers) await working;
        return original(...args);
      });
  });
}

function failFromSecondStep(method) {
  const original = schedules[method];
  vi.spyOn(service.context.logger, 'warn').mockReturnValue();
  vi.spyOn(schedules, method).mockRejectedValue(new Error('A fault made by the test')).mockImplementationOnce(original);
}

test('during an import a crawler is served, and a reader sees all of it or none', async () => {
  await publishedPackage(service, { queries: [{ text: 'other', platform: 'tiktok' }] });
  const batch = await validate([QUERY_HEADER, ...LINES]);
  const readCount = async (path) => (await service.get(path)).query_count;
  const listed = async () => (await service.list('/strategy-packages')).find((row) => row.package_id === pack.id);
  const order = [];
  const meanwhile = inSecondStep('addDrafts', () =>
    Promise.all([
      lease().then((tasks) => (order.push('lease'), tasks.length)),
      readCount(pack.path),
      listed().then((row) => row.query_count),
    ]),
  );
  const answers = await Promise.all([commit(batch).finally(() => order.push('commit')), commit(batch)]);

  const seen = isOnServers ? 0 : COUNT;
  expect([await meanwhile, order]).toEqual([
    [1, seen, seen],
    ['lease', 'commit'],
  ]);
  expect(answers[0].body).toMatchObject({ add_rows: COUNT });
  expect(await readCount(pack.path)).toBe(COUNT);
  expect(await countOf("operation_audit WHERE action = 'source.create'")).toBe(COUNT);
});

test('a task that is leased during a publish is of the new version', async () => {
  const { version_id } = await service.get(`${pack.path}/draft`);
  const meanwhile = inSecondStep('startDrafts', () => lease({ limit: 1 }));
  expect((await publish()).body).toMatchObject({ version_id, query_count: COUNT, has_draft: false });
  expect(await meanwhile).toMatchObject(isOnServers ? [] : [{ version_id }]);
  expect(await countOf("schedule_policy WHERE enabled AND rule_version = '1'")).toBe(COUNT);
  expect(await countOf('version_source WHERE version_number = 1')).toBe(COUNT);
  expect(await service.list(`${pack.path}/versions`)).toMatchObject([{ query_count: COUNT, account_count: 0 }]);
  await service.sync();
  const copied = `SELECT count() FROM crawl_query WHERE package_id = '${pack.id}'`;
  expect((await service.ok('POST', '/sql', { query: copied })).rows.map(Number)).toEqual([COUNT]);
});

test('a publish that is interrupted shows nothing half made, and the next request finishes it', async () => {
  await service.ok('PATCH', pack.path, { rules: { low_yield_threshold: 1 } });
  failFromSecondStep('followVersion');
  expect((await publish()).status).toBe(500);
  expect((await service.call('GET', pack.path)).status).toBe(500);
  expect((await service.call('PATCH', pack.path, { owner: 'too early' })).status).toBe(500);
  expect(await lease({ limit: 1 })).toMatchObject([{ rule_version: '2' }]);
  const other = await draftPackage(service);

  const finish = () => finishInterruptedChanges(service.context, new AbortController().signal);
  await expect(finish()).rejects.toThrow('A fault made by the test');
  const { warn } = service.context.logger;
  warn.mockClear();
  expect((await service.get('/monitoring')).long_change_failure).toMatchObject({ message: 'A fault made by the test' });
  for (const path of [`/sources?package_id=${other.id}`, '/session/oidc', '/users', '/tokens']) await service.get(path);
  const filter = { package_id: other.id };
  await service.ok('POST', '/sources:bulk-update', { filter, changes: { status: 'paused' }, dry_run: true });
  const waiting = () => warn.mock.calls.filter(([, message]) => message?.startsWith('Answering beside'));
  expect(waiting()).toEqual([]);
  await service.get('/audit-log');
  expect(waiting()).not.toEqual([]);

  // These name no package, and must not wait for one that may never come free.
  const [{ source_id }] = await service.context.db.query({
    text: 'SELECT source_id FROM source WHERE package_id = $1 LIMIT 1',
    values: [pack.id],
  });
  const stuck = { code: 'PACKAGE_STUCK', details: { package_id: pack.id } };
  expect(await service.call('POST', `/queries/${source_id}/pause`, { confirm: true })).toMatchObject({
    status: 409,
    body: { error: stuck },
  });
  const sound = await publishedPackage(service, { queries: ['sound'] });
  const pausing = { action: 'pause', packages: [{ package_id: pack.id }, { package_id: sound.id }], confirm: true };
  const { items } = await service.ok('POST', '/strategy-packages:bulk-update', pausing);
  expect(items).toMatchObject([{ refusal: { code: stuck.code } }, { refusal: null }]);

  vi.restoreAllMocks();
  expect(await service.get(pack.path)).toMatchObject({ version_number: 2, has_draft: false, owner: 'ops' });
  expect(await countOf("schedule_policy WHERE rule_version = '2'")).toBe(COUNT);
  expect(await countOf("operation_audit WHERE action = 'package.publish'")).toBe(2);
  await finish();
  expect((await service.get('/monitoring')).long_change_failure).toBeNull();
});

test("an unfinished change holds back only its own package's copies, even if it began while they were read", async () => {
  const { db, clickhouse } = service.context;
  const copiedPriorities = async ({ id }) => {
    await refreshMirrors(service.context);
    const query = 'SELECT DISTINCT priority FROM mirror_source FINAL WHERE package_id = {id: String}';
    return (await clickhouse.query(query, { id })).map(({ priority }) => priority);
  };
  const copiedPeriodChanges = async () =>
    (await clickhouse.query('SELECT 1 FROM mirror_frequency_event FINAL WHERE new_schedule_period = 30')).length;
  expect(await copiedPriorities(pack)).toEqual(['normal']);

  failFromSecondStep('change');
  const change = { filter: { package_id: pack.id }, changes: { priority: 'high', schedule_period: 30 }, confirm: true };
  const query = db.query.bind(db);
  const keysRead = [];
  let answer;
  vi.spyOn(db, 'query').mockImplementation(async (statement) => {
    if (statement.text?.includes('AS identity_status, s.created_at')) {
      keysRead.push(...statement.values[0]);
      await (answer ??= service.call('POST', '/sources:bulk-update', change));
    }
    return query(statement);
  });
  await db.query('UPDATE schedule_policy SET priority = priority');
  expect(await copiedPriorities(pack)).toEqual(['normal']);
  expect((await answer).status).toBe(500);
  expect(await countOf("schedule_policy WHERE priority = 'high'")).toBeGreaterThan(0);

  keysRead.length = 0;
  const other = await publishedPackage(service, { queries: [{ text: 'beside', platform: 'tiktok' }] });
  expect([await copiedPriorities(other), await copiedPriorities(pack)]).toEqual([['normal'], ['normal']]);
  const packages = await clickhouse.query('SELECT package_id FROM mirror_package FINAL');
  expect(packages).toContainEqual({ package_id: other.id });
  expect([...new Set(keysRead)]).toEqual([other.sources[0].source_id]);
  expect(await copiedPeriodChanges()).toBe(0);

  vi.restoreAllMocks();
  await service.ok('POST', `${other.path}/pause`, { confirm: true });
  await service.get(pack.path);
  expect(await copiedPriorities(pack)).toEqual(['high']);
  expect(await copiedPeriodChanges()).toBe(COUNT);
});

test('a package is not completed between the deletions of an import and its additions', async () => {
  const [task] = await lease({ limit: 1 });
  await service.ok('PATCH', `/queries/${task.source_id}`, { schedule_period: 0 });
  await deliver(yielding(task, 1));
  const leaving = (await service.list(`${pack.path}/queries?page_size=200`)).filter(
    ({ status }) => status !== 'completed',
  );
  expect(leaving).toHaveLength(COUNT - 1);
  const deletions = leaving.map(({ source_id }) => `${source_id},,,,-1,,,`);
  service.clock.advance(2 * HOUR);
  const batch = await validate([`query_id,${QUERY_HEADER}`, ...deletions, `,new ${LINES[0]}`]);

  vi.spyOn(schedules, 'addDrafts').mockRejectedValue(new Error('A fault made by the test'));
  expect((await commit(batch)).status).toBe(500);
  await completePackages(service.context, 'all');
  vi.restoreAllMocks();
  expect((await commit(batch)).body).toMatchObject({ add_rows: 1, delete_rows: COUNT - 1 });
  expect(await service.get(pack.path)).toMatchObject({ status: 'running', query_count: 2 });
  // The earlier changes are forgotten.
  expect(await service.context.db.query({ text: 'SELECT FROM long_change', values: [] })).toHaveLength(1);

  await publish();
  expect(await service.list(`${pack.path}/versions/3/sources`)).toHaveLength(2);
});

test('crawlers are served while a large version is restored, and while that draft is discarded', async () => {
  const orderOf = async (method, path) => {
    const order = [];
    const meanwhile = inSecondStep(method, () => lease().then(() => order.push('lease')));
    await service.ok('POST', `${pack.path}/${path}`, { confirm: true });
    order.push('change');
    await meanwhile;
    return order;
  };
  expect(await orderOf('addDrafts', 'versions/2/restore')).toEqual(['lease', 'change']);
  expect((await service.get(`${pack.path}/draft/diff`)).sources).toEqual({
    added: COUNT - 1,
    removed: 1,
    edited: 0,
    replaced: 0,
  });

  // On a server each of these steps holds the schedules' lock, so the lease cannot be awaited in one.
  if (isOnServers) await service.ok('POST', `${pack.path}/draft/discard`, { confirm: true });
  else expect(await orderOf('remove', 'draft/discard')).toEqual(['lease', 'change']);
  expect(await service.get(pack.path)).toMatchObject({ query_count: 2, has_draft: false });
  expect(await countOf("schedule_policy WHERE status <> 'deleted'")).toBe(2);
  expect(await countOf("operation_audit WHERE action = 'source.discard_edit'")).toBe(1);
});

import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { SQL_EXAMPLES } from '../../warehouse/analyst/schema.ts';
import { START } from '../support/clock.ts';
import { mutationsOf } from '../support/fuzz/inputs.ts';
import { expectConformance, TIME_LIMIT_MS } from '../support/fuzz/schemathesis.ts';
import { FUZZ_SCALE, SEED } from '../support/fuzz/settings.ts';
import { ACCOUNT_HEADER, draftPackage, publishedPackage, QUERY_HEADER, upload } from '../support/packages.ts';
import { PASSWORD } from '../support/people.ts';
import { candidates, ndjson, report, send, videoUrl } from '../support/reports.ts';
import { startReceiver } from '../support/sampler.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';

const NOW = Date.parse(START);
// Schemathesis makes up webhook addresses, and none of them may be called.
const service = useService({ config: { webhooks: 'off' } });

const QUERIES = `${QUERY_HEADER}\nnew query,youtube,normal,7,a,b,c`;
const ACCOUNTS = `${ACCOUNT_HEADER}\nhttps://www.youtube.com/@new,New,youtube,normal,7,a,b,c`;
const DIRECTIONS = Buffer.from('direction_id,name,owner\nd1,A direction,ops').toString('base64');
const idsOf = (items, name) => items.map((item) => item[name]);

async function seedPackage(name) {
  const accounts = ['one', 'two'].map((handle) => ({ url: `https://www.youtube.com/@${name}${handle}` }));
  const pack = await publishedPackage(service, { name, queries: ['篮球', 'dunk'], accounts });
  const idsOfType = (type) =>
    pack.sources.filter(({ source_type }) => source_type === type).map(({ source_id }) => source_id);
  return { ...pack, queries: idsOfType('query'), accounts: idsOfType('account') };
}

/** Something of every kind, by the names under which requests refer to it. */
async function seed(receiverUrl) {
  const post = (path, body) => service.ok('POST', path, body);
  const [pack, spare, draft] = [await seedPackage('main'), await seedPackage('spare'), await draftPackage(service)];
  const tasks = (await post('/worker/tasks:lease', { worker_id: 'w', limit: 8 })).items;
  const done = tasks.filter(({ package_id }) => package_id === pack.id);
  const listing = { candidates: [...candidates(1, 3, 4, NOW), ...candidates(4, 2, 2, NOW)] };
  const [source] = pack.sources;
  const fiveOf = (make) => Array.from({ length: 5 }, make);
  await send(
    service,
    ...done.map((task) => report(task, NOW, listing)),
    ...fiveOf(() => report({ source_type: 'query', source_id: 'unknown' }, NOW)),
    ...fiveOf(() => report(source, NOW, { counts: { candidate_count: 1, asset_write_count: 2 } })),
  );
  const backfill = await post('/backfills?reason=seed', ndjson([report(source, NOW - 3 * 86_400_000, listing)]));
  const workbook = QUERIES.replace(/^(?=.)/gm, (_, at) => (at === 0 ? 'package,' : `${pack.id},`));
  const validate = async (kind, file) => (await post(`${pack.path}/${kind}:validate-import`, upload(file))).batch_id;
  await post(`${pack.path}/queries`, {
    ...{ query_text: 'drafted', platform: 'youtube', priority: 'normal', schedule_period: 7 },
    ...{ category_l1: 'a', category_l2: 'b', category_l3: 'c' },
  });
  await post('/migration/directions', { directions: { name: 'd.csv', content_base64: DIRECTIONS } });
  await service.sync();
  const webhook = await post('/webhooks', { name: 'w', url: receiverUrl, format: 'generic' });
  const { user_id } = await post('/users', { username: 'someone', role: 'viewer', password: PASSWORD });
  const blockOf = async (video) =>
    idsOf((await post('/blocked-videos', { url: videoUrl(video), reason: 'seed', confirm: true })).items, 'block_id');
  const rule = { type: 'digest', period: 'day' };
  const subscribe = (name) => post('/subscriptions', { name, rule, owner_user_id: user_id });
  const { saved_query_id } = await post('/sql/saved-queries', { name: 'pinned', query: 'SELECT {from: Date}' });
  const { board_id } = await post('/boards', { name: 'main' });
  const pin = async () => (await post(`/boards/${board_id}/tiles`, { saved_query_id })).tiles.at(-1).tile_id;
  const ruleSet = async (name) => (await post('/rule-sets', { name })).rule_set_id;
  const rule_set_id = await ruleSet('main');
  await service.ok('PATCH', `/rule-sets/${rule_set_id}`, { add_package_ids: [pack.id] });

  return {
    'DELETE /api/v1/rule-sets:rule_set_id': [await ruleSet('spare')],
    'DELETE /api/v1/strategy-packages:package_id': [draft.id],
    'DELETE /api/v1/queries:source_id': spare.queries,
    'DELETE /api/v1/accounts:source_id': spare.accounts,
    'DELETE /api/v1/subscriptions:subscription_id': [(await subscribe('spare')).subscription_id],
    'DELETE /api/v1/boards/{board_id}/tiles:board_id': [board_id],
    'DELETE /api/v1/boards:board_id': [(await post('/boards', { name: 'spare' })).board_id],
    'DELETE /api/v1/boards:tile_id': [await pin()],
    '/pause:package_id': [spare.id],
    '/resume:package_id': [spare.id],
    '/queries/:source_id': pack.queries,
    '/accounts/:source_id': pack.accounts,
    '/worker/runs:run_id': idsOf(tasks, 'run_id').filter((id) => !idsOf(done, 'run_id').includes(id)),
    '/cancel:run_id': idsOf(tasks, 'run_id'),
    '/backfills:batch_id': [backfill.batch_id],
    '/queries:import:batch_id': [await validate('queries', QUERIES)],
    '/accounts:import:batch_id': [await validate('accounts', ACCOUNTS)],
    '/imports:commit:batch_id': [(await post('/imports:validate', upload(workbook))).batch_id],
    '/imports:validate:file': [workbook],
    '/queries:file': [QUERIES],
    '/accounts:file': [ACCOUNTS],
    '/quality-queue:held_id': idsOf(await service.list('/quality-queue'), 'held_id'),
    '/unassigned-queue:held_id': idsOf(await service.list('/unassigned-queue'), 'held_id'),
    '/blocked-videos:lift:block_ids': await blockOf(8),
    '/blocked-videos:url': [videoUrl(7)],
    '/blocked-videos:urls': [videoUrl(6), videoUrl(7)],
    '/webhooks:url': [receiverUrl],
    'packages:bulk-update:package_id': [spare.id],
    package_id: [pack.id],
    package_ids: [pack.id, spare.id],
    source_id: pack.queries,
    source_ids: pack.queries,
    query_id: pack.queries,
    account_id: pack.accounts,
    run_id: idsOf(done, 'run_id'),
    run_ids: idsOf(tasks, 'run_id'),
    asset_key: idsOf(await service.list('/library'), 'asset_key'),
    candidate_id: ['c1', 'c4'],
    version_number: [1],
    batch_id: [await validate('queries', `${QUERIES}\nbad,nowhere,normal,7,a,b,c`)],
    block_ids: await blockOf(3),
    direction_id: ['d1'],
    content_base64: [DIRECTIONS],
    webhook_id: [webhook.webhook_id],
    subscription_id: [(await subscribe('main')).subscription_id],
    user_id: [user_id],
    owner_user_id: [user_id],
    token_id: [(await post('/tokens', { name: 't', role: 'viewer' })).token_id],
    saved_query_id: [(await post('/sql/saved-queries', { name: 's', query: 'SELECT 1' })).saved_query_id],
    rule_set_id: [rule_set_id],
    add_package_ids: [pack.id],
    remove_package_ids: [pack.id],
    board_id: [board_id],
    tile_id: [await pin()],
    username: ['someone', 'another'],
    password: [PASSWORD],
    query: ["SELECT 1, 'a', [now()], NULL", 'SELECT number FROM numbers(3)'],
    url: [videoUrl(1)],
    urls: [videoUrl(1), videoUrl(9)],
    account_url: ['https://www.youtube.com/@another'],
    confirm: [true],
    from: ['2026-03-01', '2026-03-10'],
    to: ['2026-03-10', '2026-03-11'],
    day: ['2026-03-10'],
  };
}

test('a mutated statement is answered or refused', { timeout: TIME_LIMIT_MS }, async () => {
  const statements = mutationsOf([
    SQL_EXAMPLES[0].query,
    "WITH 'a\\'b' AS `c d` SELECT `c d`, (1, [2]) /* e */ FROM numbers(2)",
  ]);
  const isAnswered = async (bytes) =>
    expect([200, 400]).toContain((await service.call('POST', '/sql', { query: `${bytes}` })).status);
  await fc.assert(
    fc.asyncProperty(statements, async (bytes) => void (await isAnswered(bytes))),
    { seed: SEED, numRuns: 25 * FUZZ_SCALE, endOnFailure: true },
  );
});

test('a query stops when its client leaves', async () => {
  const leaving = new AbortController();
  const asked = fetch(`${service.url}/api/v1/sql`, {
    method: 'POST',
    headers: { authorization: `Bearer ${ADMIN_TOKEN}`, 'content-type': 'application/json' },
    body: JSON.stringify({ query: 'SELECT sum(cityHash64(number)) FROM numbers(1e13)' }),
    signal: leaving.signal,
  });
  const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 200 });
  const running = "SELECT 1 FROM system.processes WHERE startsWith(query, '/* sql_')";
  await until(async () => expect(await service.context.clickhouse.query(running)).toHaveLength(1));
  leaving.abort();
  await expect(asked).rejects.toThrow();

  const outcomes = async () => (await service.list('/audit-log')).map((entry) => entry.after_value);
  await until(async () =>
    expect(await outcomes()).toContainEqual(
      expect.objectContaining({ outcome: 'stopped', message: expect.stringContaining('its client left') }),
    ),
  );
});

test('a request over a limit is told the limit, in few words', async () => {
  const check = async (urls) => (await service.call('POST', '/worker/assets:check', { run_id: 'r', urls })).body.error;
  expect((await check(Array(100_000).fill(0))).message).toBe('A JSON body holds at most 100000 values.');
  expect((await check(Array(5000).fill(0))).details).toHaveLength(100);
  expect((await check(['\\",'.repeat(100_001), 0])).code).toBe('INVALID_REQUEST');
  expect((await service.call('POST', '/tokens', { name: 'a'.repeat(2 ** 20) })).body.error.message).toContain('1 MB');
  const { status, body } = await service.call('GET', `/platforms?a=${'a'.repeat(17_000)}`);
  expect([status, body.error.message]).toEqual([431, expect.stringContaining('16 KB')]);
});

test('the document names the media types of files', async () => {
  const { paths } = await service.get('/openapi.json');
  const typesOf = ({ responses }, status) => Object.keys(responses[status].content);
  expect(typesOf(paths['/api/v1/import-templates/queries'].get, 200)).toEqual([
    'text/csv',
    expect.stringContaining('sheet'),
  ]);
  expect(typesOf(paths['/api/v1/sql'].post, 200)).toEqual(expect.arrayContaining(['application/json', 'text/csv']));
  expect(typesOf(paths['/api/v1/sql'].post, 'default')).toEqual(['application/json']);
});

test(
  'no request gets a server error, or an answer that the document rules out',
  { timeout: TIME_LIMIT_MS },
  async () => {
    const receiver = await startReceiver();
    const known = await seed(receiver.url);
    const document = await service.get('/openapi.json');

    // Neither takes input, and both are costly.
    const except = ['POST /api/v1/demo', 'POST /api/v1/system/backup'];
    await expectConformance(service, { token: ADMIN_TOKEN, document, known, except });
    receiver.close();

    expect(receiver.received).toEqual([]);
    // Nothing that was accepted has stopped a reader or bent a figure.
    await service.sync();
    expect(await service.ok('POST', '/system/verify')).toMatchObject({ is_consistent: true });
  },
);

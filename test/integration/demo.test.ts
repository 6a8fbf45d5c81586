import { beforeAll, describe, expect, test, vi } from 'vitest';
import { DAY, MINUTE } from '../../core/clock.ts';
import { isSampleUrl } from '../../core/platforms/index.ts';
import { loadDemo } from '../../server/demo/run-demo.ts';
import { requestLoad, requestRemoval } from '../../server/demo/state.ts';
import { DERIVED_TABLES } from '../../warehouse/maintenance/rebuild.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const PATIENCE = { timeout: 300_000, interval: 250 };
const sql = (text, parameters) => service.context.db.query({ text, values: parameters });
const warehouse = (text, parameters) => service.context.clickhouse.query(text, parameters);
const demo = () => service.get('/demo');
const until = (status) => vi.waitUntil(async () => (await demo()).status === status, PATIENCE);
const samples = async () => (await service.list('/strategy-packages')).filter((pack) => pack.is_sample);
const expectVerified = async () =>
  expect((await service.ok('POST', '/system/verify')).checks.filter((check) => check.differing_subjects)).toEqual([]);

let real;
let realBefore;

/** All that is stored about real packages and the platforms. */
async function realState() {
  await service.sync();
  const ofReal = (table) => sql(`SELECT * FROM ${table} t WHERE package_id = $1 ORDER BY t::text`, [real.id]);
  return {
    tables: await Promise.all(
      ['strategy_package', 'schedule_policy', 'task', 'sealed_day', 'day_revision'].map(ofReal),
    ),
    leases: await sql("SELECT * FROM run_lease WHERE worker_id = 'real'"),
    platforms: await sql('SELECT * FROM platform_control ORDER BY platform'),
    usage: await sql('SELECT * FROM platform_usage ORDER BY platform, business_day'),
    workers: await sql('SELECT DISTINCT worker_id FROM worker_lane'),
    figures: await warehouse(
      'SELECT * EXCEPT version FROM rollup_daily FINAL WHERE package_id = {id: String} ORDER BY business_day',
      { id: real.id },
    ),
  };
}

/** Without ids, and without the runs that the simulated crawler has made since loading. */
const sampleFigures = (loadedAt = service.clock.now()) =>
  warehouse(
    `SELECT label, platform, toString(started_at) AS at, status, candidate_count, business_pass_count, ingested_count
     FROM (SELECT * FROM run_total FINAL) AS run JOIN (SELECT source_id, label FROM mirror_source FINAL) AS s USING (source_id)
     WHERE run_count > 0 AND package_id != {id: String} AND toUnixTimestamp64Milli(started_at) < {now: Int64} ORDER BY ALL`,
    { id: real.id, now: loadedAt.getTime() },
  );

beforeAll(async () => {
  real = await publishedPackage(service, { name: 'Real', queries: ['leased', 'due'] });
  const earlier = new Date(service.clock.now().getTime() - 3 * DAY);
  await send(service, report(real.sources[0], earlier, { candidates: candidates(0, 10, 4, earlier) }));
  await service.ok('POST', '/worker/tasks:lease', { worker_id: 'real', limit: 1 });
  await sql("UPDATE platform_control SET cooldown_level = 2 WHERE platform = 'instagram'");
  await service.ok('POST', '/webhooks', {
    name: 'Chat',
    format: 'generic',
    url: `${service.url}/healthz`,
    kinds: ['account_paused', 'package_needs_attention', 'tasks_failed'],
  });
  realBefore = await realState();
});

describe('once loaded', () => {
  beforeAll(async () => {
    await requestLoad(service.context, 'tester', { days: 10 });
    await until('running');
  }, PATIENCE.timeout);

  test('six sample packages run, and one needs attention', async () => {
    const packages = await samples();
    expect(packages.map(({ status }) => status).sort()).toEqual(['needs_attention', ...Array(5).fill('running')]);
    expect(packages.flatMap((pack) => pack.attention_reasons)).toEqual(['LOW_INGEST_RATE']);
    expect(await demo()).toEqual({ status: 'running', loaded_days: 10, total_days: 10, has_real_packages: true });
  });

  test('the same one would need attention at any hour of loading', async () => {
    // The story counts from the moment of loading, and the 7 days that are judged began 6 to 7 days before it.
    const lowRates = await warehouse(
      `SELECT DISTINCT package_id, count() OVER (PARTITION BY package_id) AS hours FROM (
         SELECT package_id, hour FROM run_total FINAL ARRAY JOIN range(25) AS hour
         WHERE run_count > 0 AND toUnixTimestamp64Milli(started_at) >= {earliest: Int64} + hour * 3600000
         GROUP BY package_id, hour HAVING sum(ingested_count) < 0.05 * sum(candidate_count))`,
      { earliest: service.clock.now().getTime() - 7 * DAY },
    );
    const { package_id } = (await samples()).find(({ status }) => status === 'needs_attention');
    expect(lowRates).toEqual([{ package_id, hours: 25 }]);
  });

  test('periods moved both ways, runs failed and were retried, and every enabled rule rejected something', async () => {
    const moves = await sql('SELECT DISTINCT reason_code FROM frequency_event ORDER BY 1');
    expect(moves.map((move) => move.reason_code)).toEqual(['HIGH_YIELD', 'LOW_YIELD']);
    expect(await sql("SELECT FROM task WHERE attempt > 1 AND status = 'succeeded'")).not.toEqual([]);
    expect(await sql("SELECT FROM run_lease WHERE outcome = 'expired' UNION ALL SELECT FROM held_report")).toEqual([]);
    const [{ rules }] = await warehouse(
      "SELECT arraySort(groupUniqArray(rejected_rule_id)) AS rules FROM candidate_fact WHERE rejected_rule_id != ''",
    );
    expect(rules).toEqual(['access', 'blacklist', 'game_exclusion', 'language', 'popularity', 'quality']);
  });

  test('some sources fill their listing, some only repeat another, and some are nearly all rejected', async () => {
    const runs = (await sampleFigures()).filter(({ status }) => status === 'succeeded');
    const of = (label, figure) => runs.filter((run) => run.label === label).map((run) => run[figure]);
    const total = (label, figure) => of(label, figure).reduce((sum, count) => sum + count, 0);
    expect(new Set(of('basketball highlights', 'candidate_count'))).toEqual(new Set([40]));
    expect(total('best goalkeeper saves', 'business_pass_count')).toBeGreaterThan(10);
    expect(total('best goalkeeper saves', 'ingested_count')).toBeLessThan(
      total('best goalkeeper saves', 'business_pass_count') / 3,
    );
    expect(total('basketball career mode', 'business_pass_count')).toBeLessThan(
      total('basketball career mode', 'candidate_count') / 10,
    );
    const [{ written, first }] = await warehouse(
      'SELECT sum(ingested_count) AS written, sum(library_count) AS first FROM rollup_source FINAL',
    );
    expect(first).toBeLessThan(written);
  });

  test('past days are sealed, and only the late correction revised one', async () => {
    const revisions = (await service.list('/revisions')).filter((revision) => revision.is_sample);
    expect(revisions).toMatchObject([{ cause: 'correction', actor: 'sample-crawler' }]);
    expect(revisions[0].after.asset_write_count).toBeGreaterThan(revisions[0].before.asset_write_count);
    expect(await sql('SELECT DISTINCT business_day FROM sealed_day WHERE package_id <> $1', [real.id])).toHaveLength(
      10,
    );
    await expectVerified();
  });

  test('notifications are marked, and reach no webhook', async () => {
    const items = await service.list('/inbox');
    expect([...new Set(items.map(({ kind }) => kind))].sort()).toEqual([
      'account_paused',
      'package_needs_attention',
      'tasks_failed',
    ]);
    expect(items.filter(({ is_sample }) => !is_sample)).toEqual([]);
    expect(await sql('SELECT FROM delivery')).toEqual([]);
  });

  test('no sample address can be a real one', async () => {
    const videos = await warehouse(
      "SELECT DISTINCT url FROM candidate_fact WHERE package_id != {id: String} AND asset_key != ''",
      { id: real.id },
    );
    const accounts = await sql('SELECT account_url AS url FROM subscription_account');
    expect([...videos, ...accounts].filter(({ url }) => !isSampleUrl(url))).toEqual([]);
    expect(isSampleUrl('https://www.youtube.com/watch?v=smp0123456A')).toBe(false);
  });

  test('nothing real was touched', async () => expect(await realState()).toEqual(realBefore));

  test('asking again loads nothing twice', async () => {
    const before = (await samples()).map((pack) => pack.package_id);
    expect(await service.call('POST', '/demo')).toMatchObject({ status: 202, body: { status: 'running' } });
    await loadDemo(service.context, 'tester', () => expect.unreachable());
    expect((await samples()).map((pack) => pack.package_id)).toEqual(before);
  });

  test('the simulated crawler goes on, and a real worker gets no sample task', async () => {
    service.clock.advance(1);
    const [source] = await sql(
      "SELECT source_id FROM schedule_policy WHERE is_sample AND source_type = 'query' AND next_run_at > $1 AND open_task_id IS NULL",
      [service.clock.now()],
    );
    await service.ok('POST', `/queries/${source.source_id}/run`);
    const { items: tasks } = await service.ok('POST', '/worker/tasks:lease', { worker_id: 'real', limit: 100 });
    expect(tasks.map((task) => task.package_id)).toEqual([real.id]);
    const live = "SELECT FROM run_lease WHERE worker_id = 'sample-crawler' AND outcome IS NOT NULL AND leased_at = $1";
    await expect.poll(() => sql(live, [service.clock.now()]), PATIENCE).not.toEqual([]);
    realBefore = await realState();
  });

  test('removal leaves nothing of the samples, and all that is real', async () => {
    const [{ asset_key }] = await warehouse("SELECT asset_key FROM asset WHERE thumbnail_ref != '' LIMIT 1");
    const thumbnail = () => service.call('GET', `/library/${asset_key}/thumbnail`);
    expect(`${(await thumbnail()).bytes}`).toMatch(/^<svg.*SAMPLE/);
    const counted = async (query) => (await service.get(`/library:totals?${query}`)).video_count;
    expect(await counted('is_sample=false')).toBe(10);
    expect(await counted('is_sample=true')).toBe((await counted('')) - 10);

    expect(await service.list('/boards')).toMatchObject([{ is_sample: true, is_shared: true }]);
    expect(await service.ok('DELETE', '/demo')).toMatchObject({ status: 'absent' });
    await service.sync();
    expect(await service.list('/boards')).toEqual([]);
    expect((await thumbnail()).status).toBe(404);
    const others = async (ask, table) => [
      table,
      await ask(`SELECT 1 FROM ${table} WHERE package_id <> '${real.id}' LIMIT 1`),
    ];
    const inPostgres = await sql(
      "SELECT table_name FROM information_schema.columns WHERE column_name = 'package_id' AND table_schema = 'public'",
    );
    const inWarehouse = [
      ...DERIVED_TABLES.filter((table) => !['run_current', 'fold_run'].includes(table)),
      ...['report', 'strategy_package', 'source', 'frequency_event', 'sealed_day', 'day_revision'],
    ];
    const left = [];
    for (const { table_name } of inPostgres) left.push(await others(sql, table_name));
    for (const table of inWarehouse) left.push(await others(warehouse, table));
    expect(left.filter(([, rows]) => rows.length > 0)).toEqual([]);
    expect(await warehouse('SELECT run_id FROM run_current FINAL')).toHaveLength(1);
    expect(await warehouse('SELECT package_ids FROM asset')).toEqual(Array(10).fill({ package_ids: [real.id] }));
    expect(await sql("SELECT FROM run_lease WHERE worker_id <> 'real'")).toEqual([]);
    expect(await service.get('/overview')).toMatchObject({ has_sample_data: false, library_total: 10 });
    expect(await realState()).toEqual(realBefore);
    expect((await service.list('/audit-log?action=demo')).map(({ action }) => action)).toEqual([
      'demo.remove',
      'demo.load',
    ]);
    await expectVerified();
  });
});

test('a load that was cut short is redone with the same figures, even across 02:00', { timeout: 300_000 }, async () => {
  service.clock.set('2026-03-11T01:59:00+08:00');
  const loadedAt = service.clock.now();
  await requestLoad(service.context, 'tester', { days: 1 });
  await until('running');
  const figures = await sampleFigures(loadedAt);
  expect(figures.length).toBeGreaterThan(50);

  // As a kill left it just before the end, days ago.
  const before = (await samples()).map((pack) => pack.package_id);
  await sql("UPDATE demo SET status = 'loading', requested_at = requested_at - interval '9 days'");
  const begun = 'SELECT FROM task WHERE package_id <> ALL ($1::text[]) LIMIT 1';
  await vi.waitUntil(async () => (await sql(begun, [[...before, real.id]])).length, { ...PATIENCE, interval: 20 });
  service.clock.advance(2 * MINUTE);
  await until('running');
  await service.sync();
  expect(await sampleFigures(loadedAt)).toEqual(figures);
  expect(await sql('SELECT business_day FROM sealed_day WHERE package_id <> $1', [real.id])).toEqual(
    Array(6).fill({ business_day: '2026-03-10' }),
  );
  expect(await sql('SELECT FROM day_revision WHERE package_id <> $1', [real.id])).toEqual([]);
  expect((await samples()).filter((pack) => !before.includes(pack.package_id))).toHaveLength(6);
  expect(await samples()).toHaveLength(6);
});

test('a removal that broke off is finished in the background, and refuses a load until then', async () => {
  const { context } = service;
  await context.db.exclusive('demo', async () => {
    await requestRemoval(context, 'tester');
    await context.clickhouse.command('DELETE FROM step_fact WHERE package_id != {id: String}', { id: real.id });
    expect((await service.call('POST', '/demo')).body.error.code).toBe('DEMO_BEING_REMOVED');
  });
  await until('absent');
  expect(await samples()).toEqual([]);
  await expectVerified();
});

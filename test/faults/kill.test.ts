import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import { provisionStorage } from '../support/adapters.ts';
import { runCli } from '../support/cli.ts';
import { normalized } from '../support/faults/kill-switch.js';
import { createLoad } from '../support/faults/load.ts';
import { rounds } from '../support/faults/rounds.ts';
import { serviceProcess } from '../support/faults/service-process.ts';
import { businessDayOf, modelOf } from '../support/figures-model.ts';
import { draftPackage, importFile, QUERY_HEADER, upload } from '../support/packages.ts';
import { candidates, ndjson, report } from '../support/reports.ts';

const LATER_VERSION = new URL('../support/faults/later-version.js', import.meta.url);
const SETTINGS = 'youtube,normal,7,体育,球类,篮球';

// The kill points: the statements by which each piece of work writes, in their order.
const POSTGRES_LEDGER = 'INSERT INTO schema_migration VALUES';
const CLICKHOUSE_LEDGER = 'INSERT INTO schema_migration FROM INFILE';
const firstWordsOf = (sql) => normalized(sql).split(' ', 12).join(' ');
const MIGRATING_POSTGRES = migrationsOf('postgres').flatMap(({ sql }) => [firstWordsOf(sql), POSTGRES_LEDGER]);
const MIGRATING_CLICKHOUSE = migrationsOf('clickhouse').flatMap(({ sql }) => [
  ...sql
    .split(/;\s*$/m)
    .filter((statement) => statement.trim())
    .map(firstWordsOf),
  CLICKHOUSE_LEDGER,
]);
const INGESTING = [
  'INSERT INTO log_message',
  'INSERT INTO report',
  'INSERT INTO fold_queue',
  'DELETE FROM log_message',
];
const FOLDING = [
  'UPDATE warehouse_state SET version',
  'INSERT INTO fold_run',
  'INSERT INTO run_current',
  'INSERT INTO asset_primary',
  'INSERT INTO fold_primary_change',
  'INSERT INTO asset_primary',
  'INSERT INTO fold_run',
  'INSERT INTO run_total',
  'INSERT INTO touched_bucket',
  'UPDATE warehouse_state SET mark',
  'INSERT INTO day_revision',
  'DELETE FROM fold_queue',
];
const KEEPING_THE_LIBRARY = [
  'INSERT INTO library_stale',
  'INSERT INTO library_queue',
  'UPDATE library_state SET mark',
  'INSERT INTO library_draft',
  'DELETE FROM library_queue WHERE',
  'UPDATE library_state SET accepted_version',
  'INSERT INTO library_video',
  'INSERT INTO library_change',
  'UPDATE library_state SET published_version',
  'ALTER TABLE library_draft DROP PARTITION',
];
const SEALING = [
  'INSERT INTO sealed_day',
  'UPDATE warehouse_state SET sealed_through',
  'ALTER TABLE fold_run DELETE',
  'ALTER TABLE fold_primary_change DELETE',
  'ALTER TABLE library_stale DELETE',
  'ALTER TABLE library_draft DELETE',
];
const IMPORTING = [
  'INSERT INTO long_change_step',
  'INSERT INTO import_key',
  'UPDATE import_batch',
  'INSERT INTO long_change',
  'INSERT INTO import_chunk',
  'INSERT INTO crawl_query',
  'INSERT INTO crawl_query',
  'INSERT INTO operation_audit',
  'UPDATE long_change',
];
const PUBLISHING = [
  'INSERT INTO long_change_step',
  'INSERT INTO long_change',
  'INSERT INTO version_source',
  'UPDATE package_version',
  'UPDATE crawl_query',
  'UPDATE crawl_query',
  'INSERT INTO operation_audit',
  'UPDATE long_change',
];
// Too many for one transaction.
const TEXTS = Array.from({ length: 600 }, (_, index) => `query ${index}`);
const LIST = [QUERY_HEADER, ...TEXTS.map((text) => `${text},${SETTINGS}`)].join('\n');
const MIGRATING_LEGACY_DATA = [
  'INSERT INTO strategy_package',
  'INSERT INTO legacy_direction',
  'INSERT INTO legacy_source',
  'INSERT INTO backfill_batch',
  'INSERT INTO log_message',
  'UPDATE backfill_batch',
];
const upgradingTo = (name) => [
  `CREATE TABLE ${name}`,
  POSTGRES_LEDGER,
  `CREATE TABLE IF NOT EXISTS ${name}`,
  `INSERT INTO ${name}`,
  `MODIFY COMMENT '${name}'`,
  CLICKHOUSE_LEDGER,
];
const MOMENTS = ['before', 'during', 'after', 'committed'];

const env = {};
let storage, service, load;
let pointsInUse = [];

const roundsOver = (points) => rounds(points.length * MOMENTS.length);

/** Arms the switch for one moment of one of these points. */
function killAt(points, { step, lateMs }) {
  pointsInUse.push(...points);
  return {
    statements: points.slice(0, Math.ceil(step / MOMENTS.length)),
    when: MOMENTS[step % MOMENTS.length],
    lateMs,
  };
}

// A round strikes at only one point, but a point that the service never reaches fails every round.
afterEach(() => {
  const seen = readFileSync(env.STATEMENT_LOG, 'utf8');
  const unreached = pointsInUse.filter((point) => !seen.includes(normalized(point)));
  pointsInUse = [];
  expect(unreached, 'kill points that were never reached').toEqual([]);
});

beforeAll(async () => {
  env.STATEMENT_LOG = join(mkdtempSync(join(tmpdir(), 'crawlbook-test-')), 'statements');
  storage = await provisionStorage();
  service = serviceProcess({ config: storage.config, env });
});
afterAll(async () => {
  await service?.kill();
  await storage?.dispose();
  rmSync(dirname(env.STATEMENT_LOG), { recursive: true });
});

async function expectDeathBySwitch() {
  const end = await Promise.race([service.ended, sleep(60_000, 'still alive', { ref: false })]);
  expect(end, service.stderr).toEqual({ code: null, signal: 'SIGKILL' });
  expect(service.stderr).toMatch(/^Killed \(\w+\):/m);
  if (process.env.TEST_ROUNDS) console.log(/^Killed .*/m.exec(service.stderr)[0]);
}

async function killWhileStarting(points, moment) {
  expect(await service.launch({ killAt: killAt(points, moment) })).toBe(false);
  await expectDeathBySwitch();
}

describe('kill -9 while a first start migrates', () => {
  const inClickHouse = roundsOver(MIGRATING_CLICKHOUSE);

  it.for(roundsOver(MIGRATING_POSTGRES))('Postgres at step $step, then ClickHouse', async (moment) => {
    await service.kill();
    rmSync(storage.config.dataDir, { recursive: true });
    await killWhileStarting(MIGRATING_POSTGRES, moment);
    await killWhileStarting(MIGRATING_CLICKHOUSE, inClickHouse[moment.round]);
    await service.start();
    load = await createLoad(service);
    load.add();
    await load.expectExact();
  });
});

describe('kill -9', () => {
  // A start costs seconds, so these tests go on with the service above, if that ran.
  beforeAll(async () => {
    if (!service.url) await service.start();
    load ??= await createLoad(service);
    load.add();
  });

  async function killUnderLoad(points, moment) {
    await service.killAt(killAt(points, moment));
    const stopSending = load.keepSending();
    await expectDeathBySwitch().finally(stopSending);
    await service.start();
    await load.expectExact();
  }

  it.for(roundsOver(INGESTING))('while ingesting, at step $step', (moment) => killUnderLoad(INGESTING, moment));

  it.for(roundsOver(FOLDING))('while folding, at step $step', (moment) => killUnderLoad(FOLDING, moment));

  it.for(roundsOver(KEEPING_THE_LIBRARY))('while keeping the library, at step $step', async (moment) => {
    await service.killAt(killAt(KEEPING_THE_LIBRARY, moment));
    load.add();
    await load.send();
    await expectDeathBySwitch();
    await service.start();
    await load.expectExact();
  });

  it.for(rounds(1, 1000))('from outside, $lateMs ms into a stream of reports', async ({ lateMs }) => {
    const before = load.acknowledged.length;
    const stopSending = load.keepSending(service, 20);
    await expect.poll(() => load.acknowledged.length, { timeout: 30_000 }).toBeGreaterThan(before);
    await sleep(lateMs);
    expect(await service.kill()).toEqual({ code: null, signal: 'SIGKILL' });
    await stopSending();
    await service.start();
    await load.expectExact();
  });

  it.for(roundsOver(SEALING))('while sealing, at step $step', async (moment) => {
    const business_day = businessDayOf(service.now());
    load.add();
    expect(await load.send()).toBe(true);
    await service.killAt(killAt(SEALING, moment));
    await service.setClock(service.now().getTime() + DAY);
    await expectDeathBySwitch();
    await service.start();
    await load.expectExact();

    const model = modelOf(load.acknowledged);
    for (const { id: package_id, path } of load.packs) {
      expect(await service.list(`${path}/daily?from=${business_day}&to=${business_day}`)).toMatchObject([
        { is_sealed: true, is_revised: false, sealed: model.sum({ package_id, business_day }) },
      ]);
    }
  });

  it.for(roundsOver(IMPORTING))('while importing, at step $step', async (moment) => {
    const { path } = await draftPackage(service);
    const { batch_id } = await service.ok('POST', `${path}/queries:validate-import`, upload(LIST));
    const commit = () => service.ok('POST', `${path}/queries:import`, { batch_id, idempotency_key: batch_id });
    const imported = async () => (await service.list(`${path}/queries`)).map((query) => query.query_text).sort();

    await service.killAt(killAt(IMPORTING, moment));
    await expect(commit()).rejects.toThrow('fetch failed');
    await expectDeathBySwitch();
    await service.start();
    expect([[], TEXTS.toSorted()]).toContainEqual(await imported());
    await commit();
    expect(await imported()).toEqual(TEXTS.toSorted());
    await load.expectExact();
  });

  it.for(roundsOver(PUBLISHING))('while publishing, at step $step', async (moment) => {
    const pack = await draftPackage(service);
    await importFile(service, pack, 'queries', LIST);
    const publish = () => service.call('POST', `${pack.path}/publish`, { confirm: true });
    const statuses = async () => new Set((await service.list(`${pack.path}/queries`)).map((query) => query.status));

    await service.killAt(killAt(PUBLISHING, moment));
    await expect(publish()).rejects.toThrow('fetch failed');
    await expectDeathBySwitch();
    await service.start();
    // With no request to prompt it, the service finishes what was decided and drops what was not.
    await expect.poll(() => service.query('SELECT FROM long_change_step'), { timeout: 30_000 }).toEqual([]);
    const { has_draft } = await service.get(pack.path);
    expect(await statuses()).toEqual(new Set([has_draft ? 'draft' : 'pending']));
    expect((await publish()).status).toBe(has_draft ? 200 : 409);
    expect(await statuses()).toEqual(new Set(['pending']));
    expect(await service.list(`${pack.path}/versions/1/sources`)).toHaveLength(TEXTS.length);
  });

  it.for(roundsOver(MIGRATING_LEGACY_DATA))('while migrating legacy data, at step $step', async (moment) => {
    const direction_id = `d${moment.round}`;
    const at = service.now().getTime();
    const history = [1, 2].map((source_id) =>
      report({ source_type: 'query', source_id }, at, { direction_id, candidates: candidates(0, source_id, 0, at) }),
    );
    const folder = join(storage.config.dataDir, direction_id);
    mkdirSync(folder);
    writeFileSync(join(folder, 'directions.csv'), `direction_id,name,owner\n${direction_id},Old ${direction_id},ops`);
    const queries = [1, 2].map((id) => `${direction_id},${id},old ${id},${SETTINGS}`);
    writeFileSync(join(folder, 'queries.csv'), [`direction_id,query_id,${QUERY_HEADER}`, ...queries].join('\n'));
    writeFileSync(join(folder, 'history.ndjson'), ndjson(history));

    await service.killAt(killAt(MIGRATING_LEGACY_DATA, moment));
    expect((await runCli(service, ['migrate', folder])).code).toBe(1);
    await expectDeathBySwitch();
    await service.start();
    expect(await runCli(service, ['migrate', folder])).toMatchObject({ code: 0 });

    const { package_id, sources } = await service.get(`/migration/directions/${direction_id}`);
    expect(sources).toHaveLength(2);
    load.acknowledged.push(
      ...history.map((old, index) => ({ ...old, package_id, source_id: sources[index].source_id })),
    );
    await load.expectExact();
  });

  it.for(roundsOver(upgradingTo('later')))('while an upgrade migrates, at step $step', async (moment) => {
    load.add();
    expect(await load.send()).toBe(true);
    expect(await service.stop()).toEqual({ code: 0, signal: null });
    Object.assign(env, { NODE_OPTIONS: `--import=${LATER_VERSION}`, VERSIONS_LATER: moment.round + 1 });
    await killWhileStarting(upgradingTo(`later_${moment.round}`), moment);
    await service.start();
    const copied = await service.query(`SELECT FROM later_${moment.round}`);
    expect(copied).toHaveLength((await service.list('/strategy-packages')).length);
    await load.expectExact();
  });
});

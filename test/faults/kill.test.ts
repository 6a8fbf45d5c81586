import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import { provisionStorage } from '../support/adapters.ts';
import { runCli } from '../support/cli.ts';
import { createLoad } from '../support/faults/load.ts';
import { rounds } from '../support/faults/rounds.ts';
import { serviceProcess } from '../support/faults/service-process.ts';
import { businessDayOf, modelOf } from '../support/figures-model.ts';
import { draftPackage, QUERY_HEADER, upload } from '../support/packages.ts';
import { candidates, ndjson, report } from '../support/reports.ts';

const LATER_VERSION = new URL('../support/faults/later-version.js', import.meta.url);
const SETTINGS = 'youtube,normal,7,体育,球类,篮球';
const MIGRATING_CLICKHOUSE = 'storage/clickhouse[^]*storage/migrate';
const env = {};
let storage, service, load;

beforeAll(async () => {
  storage = await provisionStorage();
  service = serviceProcess({ config: storage.config, env });
});
afterAll(async () => {
  await service?.kill();
  await storage?.dispose();
});

/** The switch fires only beneath the functions that it was armed for, and says so as it does. */
async function expectDeathBySwitch() {
  const end = await Promise.race([service.ended, sleep(60_000, 'still alive', { ref: false })]);
  expect(end, service.stderr).toEqual({ code: null, signal: 'SIGKILL' });
  expect(service.stderr).toMatch(/^Killed (before|during|after) /m);
  if (process.env.TEST_ROUNDS) console.log(/^Killed .*/m.exec(service.stderr)[0]);
}

async function killWhileStarting(killAt) {
  expect(await service.launch({ killAt })).toBe(false);
  await expectDeathBySwitch();
}

describe('kill -9 while a first start migrates', () => {
  const inClickHouse = rounds(2 * migrationsOf('clickhouse').flatMap(({ sql }) => sql.match(/;\s*$/gm)).length);

  it.for(rounds(6 * migrationsOf('postgres').length))('Postgres at step $step, then ClickHouse', async (moment) => {
    await service.kill();
    rmSync(storage.config.dataDir, { recursive: true });
    await killWhileStarting({ ...moment, within: 'applyMigrations' });
    await killWhileStarting({ ...inClickHouse[moment.round], within: MIGRATING_CLICKHOUSE });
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

  async function killUnderLoad(killAt) {
    await service.killAt(killAt);
    const stopSending = load.keepSending();
    await expectDeathBySwitch().finally(stopSending);
    await service.start();
    await load.expectExact();
  }

  it.for(rounds(30))('while ingesting, at step $step', (moment) =>
    killUnderLoad({ ...moment, within: 'acceptReports|ingestReports' }),
  );

  it.for(rounds(40))('while folding, at step $step', (moment) =>
    killUnderLoad({ ...moment, within: 'recomputeRuns|findChangedDays|moveMark|recordDayRevisions|removeFromQueue' }),
  );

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

  it.for(rounds(12))('while sealing, at step $step', async (moment) => {
    const business_day = businessDayOf(service.now());
    load.add();
    expect(await load.send()).toBe(true);
    await service.killAt({ ...moment, within: 'copyDays|forgetFinishedFolds' });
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

  it.for(rounds(28))('while importing, at step $step', async (moment) => {
    const texts = Array.from({ length: 200 }, (_, index) => `query ${index}`);
    const { path } = await draftPackage(service);
    const file = upload([QUERY_HEADER, ...texts.map((text) => `${text},${SETTINGS}`)].join('\n'));
    const { batch_id } = await service.ok('POST', `${path}/queries:validate-import`, file);
    const commit = () => service.ok('POST', `${path}/queries:import`, { batch_id, idempotency_key: batch_id });
    const imported = async () => (await service.list(`${path}/queries`)).map((query) => query.query_text).sort();

    await service.killAt({ ...moment, within: 'commitImport' });
    await expect(commit()).rejects.toThrow('fetch failed');
    await expectDeathBySwitch();
    await service.start();
    expect([[], texts.toSorted()]).toContainEqual(await imported());
    await commit();
    expect(await imported()).toEqual(texts.toSorted());
    await load.expectExact();
  });

  it.for(rounds(44))('while migrating legacy data, at step $step', async (moment) => {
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

    const ofLists = { within: 'migrate-directions', step: moment.step - 10 };
    await service.killAt({ ...moment, ...(moment.step > 10 ? ofLists : { within: 'backfills/load' }) });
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

  it.for(rounds(22))('while an upgrade migrates, at step $step', async (moment) => {
    load.add();
    expect(await load.send()).toBe(true);
    expect(await service.stop()).toEqual({ code: 0, signal: null });
    Object.assign(env, { NODE_OPTIONS: `--import=${LATER_VERSION}`, VERSIONS_LATER: moment.round + 1 });
    await killWhileStarting({ ...moment, within: `applyMigrations|${MIGRATING_CLICKHOUSE}` });
    await service.start();
    const copied = await service.query(`SELECT FROM later_${moment.round}`);
    expect(copied).toHaveLength((await service.list('/strategy-packages')).length);
    await load.expectExact();
  });
});

import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { appliedInPostgres, migrateSampler } from '../../infra/migrations.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import {
  digestsOf,
  expectAnswers,
  expectWorkToGoOn,
  fixturesOf,
  runOn,
  SAMPLER_ROW,
  useScratch,
  withService,
} from '../support/backups.ts';
import { runCli } from '../support/cli.ts';
import { openClickHouse, openDatabase } from '../support/storage.ts';

const scratch = useScratch();
const folders = fixturesOf('folder');
const [released] = folders;
const [stored] = fixturesOf('backup');

function unpack({ path }, name) {
  const dataDir = scratch(name);
  mkdirSync(dataDir);
  execFileSync('tar', ['--no-same-owner', '-xJf', path, '-C', dataDir]);
  return { dataDir };
}

async function using(opening, use) {
  const store = await opening;
  return use(store).finally(() => store.close());
}

test.each(folders)('the data folder $name opens whole, and is backed up while it is served', async (fixture) => {
  const config = unpack(fixture, fixture.name);
  await withService(config, fixture.expected.now, async (service) => {
    await expectAnswers(service, fixture.expected);
    await expectWorkToGoOn(service, fixture.expected);

    const file = scratch(`${fixture.name}.backup`);
    const taken = await runOn(config, ['backup', file], service);
    expect(taken).toMatchObject({ code: 0, stdout: expect.stringContaining(`from ${service.url}`) });
    expect((await service.list('/audit-log')).map(({ action }) => action)).toContain('warehouse.backup');
    expect(Object.keys(await digestsOf(service.context)).filter((name) => name.startsWith('backup_'))).toEqual([]);

    // A backup that fails leaves the one before it, and nothing else.
    const before = readFileSync(file);
    await service.context.db.query("INSERT INTO schema_migration VALUES ('9999_future')");
    const failed = await runOn(config, ['backup', file, '--overwrite'], service);
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('the server broke off') });
    expect(readFileSync(file).equals(before)).toBe(true);
    expect(readdirSync(scratch()).filter((name) => name.endsWith('.partial'))).toEqual([]);
  });
});

const old = { dataDir: scratch('old') };

test("an older version's stopped folder is restored through the migrations, with its sampler", async () => {
  unpack(released, 'old');
  const sampler = { dataDir: join(old.dataDir, 'sampler') };
  const target = { dataDir: scratch('new') };
  // Making a cluster takes seconds, and any will do for the sampler's schema.
  for (const { dataDir } of [old, target]) {
    cpSync(join(old.dataDir, 'postgres'), join(dataDir, 'sampler/postgres'), { recursive: true });
  }
  writeFileSync(join(sampler.dataDir, 'admin-token'), 'sample\n');
  const samplerDigests = async (db) =>
    Object.entries(await digestsOf({ db })).filter(([name]) => !/^public/.test(name));
  const digests = await using(openDatabase(sampler), async (db) => {
    await migrateSampler(db);
    await db.transaction((tx) => tx.runScript(SAMPLER_ROW));
    return samplerDigests(db);
  });

  const file = scratch('old.backup');
  expect(await runOn(old, ['backup', file])).toMatchObject({ code: 0, stderr: '' });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await runOn(target, ['restore', file])).toMatchObject({ code: 0, stderr: '' });

  await withService(target, released.expected.now, async (service) => {
    await expectAnswers(service, released.expected);
    await expectWorkToGoOn(service, released.expected);
  });
  const restored = await using(openDatabase({ dataDir: join(target.dataDir, 'sampler') }), async (db) => {
    await db.query('SET enable_seqscan = off');
    const found = await db.query(
      "SELECT domain FROM sampler.judgement_task WHERE sampler.name_parts(domain) @@ 'smpl'",
    );
    expect(found).toEqual([{ domain: 'sample.test' }]);
    return samplerDigests(db);
  });
  expect(Object.fromEntries(restored)).toEqual(Object.fromEntries(digests));
  expect(readFileSync(join(target.dataDir, 'sampler/admin-token'), 'utf8')).toBe('sample\n');
});

test('a folder whose warehouse is from a newer version is refused before Postgres is migrated', async () => {
  await using(openClickHouse(old), (clickhouse) => clickhouse.insert('schema_migration', ['{"name":"9999_future"}']));
  const { code, stderr } = await runOn(old, ['serve', '--port', '0']);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/ClickHouse is from a newer crawlbook \(migration 9999/)]);
  // The backup before this migrated nothing either.
  expect((await using(openDatabase(old), appliedInPostgres)).at(-1)).toBe('0012_backfills');
  expect(migrationsOf('postgres').at(-1).name).not.toBe('0012_backfills');
});

test('a damaged backup, a mistyped folder and a file in the way are refused, and nothing is made', async () => {
  const nowhere = { dataDir: scratch('nowhere') };
  writeFileSync(scratch('cut'), readFileSync(stored.path).subarray(0, -40));
  const refusals = [
    [['restore', scratch('cut')], 'The backup is damaged: it ends too soon.'],
    [['backup', scratch('unmade')], 'There is no crawlbook data in'],
    [['backup', scratch('cut')], 'Give --overwrite'],
  ];
  for (const [args, message] of refusals) {
    expect(await runOn(nowhere, args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  }
  expect([nowhere.dataDir, scratch('unmade')].filter(existsSync)).toEqual([]);
});

test('--help lists every command', async () => {
  const { stdout } = await runCli({ url: '' }, ['--help']);
  const commands =
    'serve,worker,reset-admin,verify,rebuild,backup,restore,backfill,migrate,sampler serve,downloader,sql';
  expect(commands.split(',').filter((name) => !stdout.includes(`\n  ${name} `))).toEqual([]);
});

import { randomBytes } from 'node:crypto';
import { createReadStream, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { afterAll, expect, test } from 'vitest';
import { createTeardown } from '../../infra/lifecycle.ts';
import { migrateSampler } from '../../infra/migrations.ts';
import { openPostgres } from '../../infra/postgres/server.ts';
import { checkBackup, newHeader, readBackup, writeBackup } from '../../server/backup/format.ts';
import { restoreBackup } from '../../server/backup/restore-backup.ts';
import { backUpStores } from '../../server/backup/take-backup.ts';
import { createRuleSet } from '../../catalog/rule-sets/edit-rule-set.ts';
import { createSampleBoard } from '../../server/demo/sample-board.ts';
import { openDatabase, openLog, openWarehouse } from '../../server/wiring/open-stores.ts';
import { provisionStorage } from '../support/adapters.ts';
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
import { createClock } from '../support/clock.ts';
import { failedChecks } from '../support/expect-figures.ts';
import { candidates, EVERY_FIELD, ndjson, report, videoUrl } from '../support/reports.ts';
import { logger } from '../support/storage.ts';
import { messageOf } from '../support/stored-sample.ts';

const scratch = useScratch();
const clock = createClock();
const cleanup = createTeardown();
afterAll(cleanup.run);

/** Empty servers, reached as a user who owns the database and has no other right. */
async function emptyServers() {
  const admin = openPostgres(process.env.TEST_DATABASE_URL, logger);
  cleanup.add(() => admin.close());
  const [username, password] = [`crawlbook_test_${randomBytes(6).toString('hex')}`, randomBytes(12).toString('hex')];
  await admin.query(`CREATE ROLE ${username} LOGIN PASSWORD '${password}'`);
  cleanup.add(() => admin.query(`DROP ROLE ${username}`));
  const { config, dispose } = await provisionStorage({ onServers: true });
  cleanup.add(dispose);
  const url = Object.assign(new URL(config.databaseUrl), { username, password });
  await admin.query(`ALTER DATABASE ${url.pathname.slice(1)} OWNER TO ${username}`);
  return { ...config, databaseUrl: url.href };
}

async function withStores(config, use) {
  const teardown = createTeardown();
  const db = await openDatabase(config, logger, teardown);
  const clickhouse = await openWarehouse(config, teardown);
  const kafka = config.kafkaBrokers && (await openLog(config, db, clock, logger, teardown));
  return use({ db, clickhouse, kafka, clock, logger }).finally(teardown.run);
}

/** Restores in this process, and fails as a lost connection would where `breaksAt` says. */
async function restoreInto(main, path, breaksAt = () => false) {
  const reader = await readBackup(createReadStream(path));
  async function* blocks() {
    for await (const block of reader.blocks) {
      if (breaksAt(block)) throw new Error('Broken off');
      yield block;
    }
  }
  const contents = await checkBackup(createReadStream(path));
  const sampler = contents.stores.sampler && { db: main.db };
  return restoreBackup(contents, { ...reader, blocks: blocks() }, { main, sampler });
}

let servers;
let now;

test.each(fixturesOf('backup'))('$name goes from a data folder to servers, at the second attempt', async (fixture) => {
  servers = await emptyServers();
  const halfway = withStores(servers, (main) => restoreInto(main, fixture.path, ({ table }) => table === 'run_total'));
  await expect(halfway).rejects.toThrow('Broken off');
  await expect(withService(servers, 0, async () => {})).rejects.toThrow('did not finish. Run `crawlbook restore`');

  expect(await runOn(servers, ['restore', fixture.path])).toMatchObject({ code: 0, stderr: '' });
  await withService(servers, fixture.expected.now, async (service) => {
    await expectAnswers(service, fixture.expected);
    await expectWorkToGoOn(service, fixture.expected);
    expect(await service.context.db.query('SELECT FROM log_message')).toEqual([]);
    now = service.now();
  });
});

let second;
const runOf = (source, video) =>
  report(source, now, { candidates: candidates(video, 4, 4, now).map((one) => ({ ...one, ...EVERY_FIELD })) });

test('a backup of servers at work has all that was acknowledged before it, and agrees with itself', async () => {
  const file = scratch('busy');
  const acknowledged = [];
  const cursors = {};
  await withService(servers, now, async (service) => {
    const [source] = await service.list('/sources');
    const send = async () => {
      const run = runOf(source, 20_000 + 3 * acknowledged.length);
      await service.ok('POST', '/worker/reports', ndjson([run]));
      acknowledged.push(run.run_id);
      await service.context.log.waitForReader('warehouse', AbortSignal.timeout(60_000));
    };
    await send();
    await service.sync();
    cursors.before = (await service.get('/library/changes?cursor=now')).cursor;
    await service.ok('POST', '/blocked-videos', { url: videoUrl(20_000), reason: 'A claim', confirm: true });
    // A report is stored between any two copies of tables, and so also between the last of them and Postgres's.
    const { clickhouse } = service.context;
    const command = async (sql, parameters) => {
      await clickhouse.command(sql, parameters);
      if (/ATTACH.*`(candidate_fact|report|write_fact)`/.test(sql)) await send();
    };
    const parts = [];
    await writeBackup(
      newHeader(now),
      async (bytes) => void parts.push(bytes),
      (writer) => backUpStores({ ...service.context, clickhouse: { ...clickhouse, command } }, writer),
    );
    writeFileSync(file, Buffer.concat(parts));
    expect((await checkBackup(Readable.from(parts))).messages).toBe(3);
    await service.sync();
    cursors.after = (await service.get('/library/changes?cursor=now')).cursor;
  });

  const mistyped = await runOn({ ...servers, kafkaTopic: 'crawlbook_test_mistyped' }, ['backup', scratch('none')]);
  expect([mistyped.code, mistyped.stderr]).toEqual([1, expect.stringContaining('Set KAFKA_TOPIC')]);

  // Into a log that is a table.
  second = { ...(await emptyServers()), kafkaBrokers: undefined };
  await withStores(second, (main) => restoreInto(main, file));
  await withService(second, now, async (service) => {
    await service.sync();
    const { rows } = await service.ok('POST', '/sql', { query: 'SELECT run_id FROM task_run' });
    expect(rows.flat()).toEqual(expect.arrayContaining(acknowledged));
    expect(await service.get(`/task-runs/${acknowledged[0]}/videos/c20000`)).toMatchObject(EVERY_FIELD);
    expect(await service.list('/blocked-videos')).toMatchObject([{ label: videoUrl(20_000), reason: 'A claim' }]);
    const urls = (await service.context.clickhouse.query('SELECT url FROM asset')).map(({ url }) => url);
    expect([20_000, 20_001].filter((video) => urls.includes(videoUrl(video)))).toEqual([20_001]);
    const { items } = await service.get(`/library/changes?cursor=${cursors.before}`);
    // The block, and three new videos in each of the three reports.
    expect(items.map(({ change }) => change).sort()).toEqual([...Array(9).fill('added'), 'removed']);
    expect((await service.call('GET', `/library/changes?cursor=${cursors.after}`)).body.error.code).toBe('CURSOR_LOST');
    expect(await failedChecks(service)).toEqual([]);
  });
});

const FIRING_ALERT = `
  INSERT INTO app_user (user_id, username, role, password_hash, created_at) VALUES ('usr_b', 'boss', 'viewer', '', now());
  INSERT INTO subscription (subscription_id, owner_user_id, name, rule, hour, language, addresses, webhook_ids, is_paused,
    due_at, episode, created_at)
  VALUES ('sub_a', 'usr_b', '告警', '{"type": "fall", "measure": "run_count", "period": "day", "percent": 50, "filters": {}}',
    9, 'zh', '{a@example.test}', '{}', true, now(), '{"since": "2026-03-09", "usual": 70}', now())`;

test('every table comes back value for value, and only into empty stores', async () => {
  const file = scratch('stopped');
  const digests = await withStores(second, async (stores) => {
    const { db, clickhouse } = stores;
    await migrateSampler(db);
    await db.transaction((tx) => tx.runScript(SAMPLER_ROW));
    await db.transaction((tx) => tx.runScript(FIRING_ALERT));
    const context = { db, clock: { now: () => new Date() } };
    const operator = { name: 'sample-operator', role: 'operator', userId: null };
    await createSampleBoard(context, operator);
    await createRuleSet(context, operator, { name: '通用黑名单', description: '' });
    // More rows than one fetch and more bytes than one block, a row too long to share a fetch, and JSON's own null.
    await db.query(
      `INSERT INTO log_message (position, key, value, headers, appended_at)
       SELECT -n, 'k', decode(repeat(md5(n::text), CASE n WHEN 7 THEN 150000 ELSE 1 END), 'hex'), 'null', 'infinity'
       FROM generate_series(1, 2000) AS n`,
    );
    await clickhouse.command("INSERT INTO fold_run SELECT number, repeat('篮', 30) FROM numbers(40000)");
    await clickhouse.command('DELETE FROM fold_run WHERE version % 1000 = 5');
    const ownTable = 'CREATE TABLE own_notes (note text); INSERT INTO own_notes VALUES (NULL)';
    const taken = await digestsOf(stores);
    await db.transaction((tx) => tx.runScript(ownTable));
    return taken;
  });
  expect(await runOn(second, ['backup', file])).toMatchObject({ code: 0, stderr: '' });

  const third = { ...(await emptyServers()), kafkaBrokers: undefined };
  await withStores(third, async (empty) => {
    await withStores(second, async (used) => {
      for (const mixed of [{ db: used.db }, { clickhouse: used.clickhouse }]) {
        await expect(restoreInto({ ...empty, ...mixed }, file)).rejects.toThrow('is not empty');
      }
    });
    await withStores(servers, async ({ kafka }) => {
      await kafka.append([messageOf({ run_id: 'unread' }, now)]);
      await expect(restoreInto({ ...empty, kafka }, file)).rejects.toThrow('holds unread reports');
    });
    expect(await digestsOf(empty)).toEqual({ sequences: [], checks: [] });

    // Broken off when only Postgres is still marked.
    const query = (sql) =>
      sql.text?.startsWith('DELETE FROM schema_migration')
        ? Promise.reject(new Error('Broken off'))
        : empty.db.query(sql);
    await expect(restoreInto({ ...empty, db: { ...empty.db, query } }, file)).rejects.toThrow('Broken off');
    await restoreInto(empty, file);
    expect(await digestsOf(empty)).toEqual(digests);
  });
});

import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { MAX_REPORT_BYTES } from '../../core/report/run-report.ts';
import { ResultTooLargeError } from '../../infra/clickhouse/clickhouse.ts';
import { LOG_READERS } from '../../infra/log/log.ts';
import { openTableLog } from '../../infra/log/table.ts';
import { migrateClickHouse, migratePostgres } from '../../infra/migrations.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import { isOnServers, provisionStorage } from '../support/adapters.ts';
import { createClock } from '../support/clock.ts';
import { logger, message, openClickHouse, openDatabase, openLog, readToEnd, textsOf } from '../support/storage.ts';

// `otherDb` stands for a second process, where the database allows one.
let storage, db, otherDb, clickhouse;

beforeAll(async () => {
  storage = await provisionStorage({ isWarehouseMigrated: false });
  db = await openDatabase(storage.config);
  otherDb = isOnServers ? await openDatabase(storage.config) : db;
  // The embedded engine takes some paths for patterns, in which braces mean a choice.
  clickhouse = await openClickHouse({ ...storage.config, dataDir: join(storage.config.dataDir, '{a,b}') });
  await migratePostgres(db);
});
afterAll(async () => {
  await clickhouse?.close();
  await Promise.all([...new Set([db, otherDb])].map((database) => database?.close()));
  await storage?.dispose();
});

const range = (length) => Array.from({ length }, (_, index) => index);

describe.each([
  ['the table log', () => openTableLog(db, createClock(), logger)],
  ...(isOnServers ? [['the Kafka log', () => openLog(storage.config, db)]] : []),
])('%s', (_, open) => {
  let log;
  beforeAll(async () => void (log = await open()));
  afterAll(() => log?.close());
  beforeEach(() => Promise.all(LOG_READERS.map((reader) => readToEnd(log, reader))));

  test('keeps the order of a key, across batches', async () => {
    const messages = range(6000).map((n) => message(`key ${n % 7}`, String(n).padEnd(400)));
    await log.append(messages);
    const seen = await readToEnd(log, 'warehouse');
    for (const key of range(7).map((n) => `key ${n}`)) {
      const ofKey = (records) => textsOf(records.filter((record) => record.key === key));
      expect(ofKey(seen)).toEqual(ofKey(messages));
    }
  });

  test('carries any bytes, headers, and a message of the largest size', async () => {
    const sent = [Buffer.from(range(256)), Buffer.alloc(0), randomBytes(MAX_REPORT_BYTES)];
    await log.append(sent.map((value) => ({ key: '键', value, headers: { origin: '回填' } })));
    const seen = await readToEnd(log, 'warehouse');
    expect(seen.map(({ value }, index) => Buffer.compare(value, sent[index]))).toEqual([0, 0, 0]);
    expect(seen[0]).toMatchObject({ key: '键', headers: { origin: '回填' }, timestamp: expect.any(Date) });
  });

  test('brings a batch again until its handler succeeds', async () => {
    await log.append([message('a', 'one'), message('a', 'two')]);
    const lags = [];
    const seen = await readToEnd(log, 'warehouse', async () => {
      if (lags.push(await log.lag('warehouse')) < 3) throw new Error('The warehouse is down');
    });
    expect(textsOf(seen)).toEqual(['one', 'two']);
    expect(lags).toEqual([2, 2, 2]);
  });

  test('lets one reader go on while the other fails, and keeps the place of each', async () => {
    const failing = await log.subscribe('scheduler', () => Promise.reject(new Error('The scheduler is down')));
    await log.append([message('a', 'one')]);
    expect(textsOf(await readToEnd(log, 'warehouse'))).toEqual(['one']);
    await expect(log.waitForReader('scheduler', AbortSignal.timeout(100))).rejects.toThrow(/abort/);
    await failing.stop();
    await log.append([message('a', 'two')]);
    expect([await log.lag('scheduler'), await log.lag('warehouse')]).toEqual([2, 1]);
    expect(textsOf(await readToEnd(log, 'scheduler'))).toEqual(['one', 'two']);
    expect(textsOf(await readToEnd(log, 'warehouse'))).toEqual(['two']);
  });

  test('skips nothing that is appended concurrently while it is read', async () => {
    const seen = [];
    const subscription = await log.subscribe('warehouse', async (records) => void seen.push(...textsOf(records)));
    await Promise.all(
      range(8).map(async (writer) => {
        for (const n of range(15)) await log.append([message(`key ${writer}`, String(writer * 15 + n))]);
      }),
    );
    await log.waitForReader('warehouse', AbortSignal.timeout(60_000));
    await subscription.stop();
    expect(seen.map(Number).sort((a, b) => a - b)).toEqual(range(120));
  });

  test('gives a paced reader every message of a trickle, in fewer batches', async () => {
    const batches = [];
    const reader = await log.subscribe('warehouse', async (records) => void batches.push(textsOf(records)), {
      isPaced: true,
    });
    const texts = range(12).map(String);
    for (const [index, text] of texts.entries()) {
      await log.append([message('key', text)]);
      // The first few are read one by one, and then the reader rests.
      await (index < 4 ? vi.waitFor(() => expect(batches.flat()).toContain(text), 20_000) : sleep(30));
    }
    await log.waitForReader('warehouse', AbortSignal.timeout(20_000));
    await reader.stop();
    expect(batches.flat()).toEqual(texts);
    expect(batches.length).toBeLessThan(texts.length);
  });

  test('finishes and remembers the batch in hand when stopped', async () => {
    await log.append([message('a', 'one')]);
    let subscription;
    await new Promise((inHand) => {
      subscription = log.subscribe('warehouse', () => sleep(100, inHand()));
    });
    await (await subscription).stop();
    expect(await log.lag('warehouse')).toBe(0);
  });
});

test('the table log drops a message once both readers are past it', async () => {
  const log = await openTableLog(db, createClock(), logger);
  const stored = () => db.query("SELECT key FROM log_message WHERE key = 'trimmed'");
  await log.append([message('trimmed', 'one')]);
  await readToEnd(log, 'warehouse');
  expect(await stored()).toHaveLength(1);
  await readToEnd(log, 'scheduler');
  expect(await stored()).toHaveLength(0);
});

describe('the database', () => {
  test('returns the same types from either driver', async () => {
    const rows = await db.query({
      text: `SELECT 9007199254740991::bigint AS big, 1.5::numeric AS ratio, '2026-03-01'::date AS day,
         $1::timestamptz AS at, $2::text::jsonb AS document, $3::text[] AS words`,
      values: [new Date('2026-02-28T16:00:00Z'), '{"a":[1]}', ['a,"b"', '中']],
    });
    expect(rows).toEqual([
      {
        big: Number.MAX_SAFE_INTEGER,
        ratio: 1.5,
        day: '2026-03-01',
        at: expect.stringMatching(/^2026-03-01T00:00:00(\.000)?\+08:00$/),
        document: { a: [1] },
        words: ['a,"b"', '中'],
      },
    ]);
  });

  test('rolls a failed transaction back', async () => {
    await db.query('CREATE TABLE note (n int PRIMARY KEY)');
    await db.transaction((tx) => tx.query('INSERT INTO note VALUES (1)'));
    const failing = db.transaction(async (tx) => {
      await tx.query('INSERT INTO note VALUES (2)');
      await tx.query('INSERT INTO note VALUES (1)');
    });
    await expect(failing).rejects.toThrow(/duplicate key/);
    expect(await db.query('SELECT n FROM note')).toEqual([{ n: 1 }]);
  });

  test('gives a name to one holder at a time, and frees it after a failure', async () => {
    await expect(db.exclusive('job', () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
    const events = [];
    const work = async () => {
      events.push('in');
      await sleep(20);
      events.push('out');
    };
    await Promise.all([db, otherDb, db, otherDb].map((holder) => holder.exclusive('job', work)));
    expect(events).toEqual(range(4).flatMap(() => ['in', 'out']));
  });
});

describe('migrations', () => {
  test('run once on Postgres, whole or not at all, and refuse newer data', async () => {
    const newer = [...migrationsOf('postgres'), { name: '9998_next', sql: 'CREATE TABLE next (n int)' }];
    await Promise.all([migratePostgres(db, newer), migratePostgres(otherDb, newer)]);
    const broken = { name: '9999_broken', sql: 'INSERT INTO next VALUES (1); SELECT 1 / 0' };
    await expect(migratePostgres(db, [...newer, broken])).rejects.toThrow(/division by zero/);
    expect(await db.query('SELECT n FROM next')).toEqual([]);
    await expect(migratePostgres(db)).rejects.toMatchObject({ code: 'DATA_FROM_NEWER_VERSION' });
  });

  test('run once on ClickHouse, and refuse newer data', async () => {
    const sql = 'CREATE TABLE next (n Int32) ENGINE MergeTree ORDER BY n;\nINSERT INTO next SELECT 1;\n';
    const newer = [{ name: '9998_next', sql }];
    await Promise.all([migrateClickHouse(db, clickhouse, newer), migrateClickHouse(otherDb, clickhouse, newer)]);
    expect(await clickhouse.query('SELECT n FROM next')).toEqual([{ n: 1 }]);
    await expect(migrateClickHouse(db, clickhouse, [])).rejects.toMatchObject({ code: 'DATA_FROM_NEWER_VERSION' });
  });
});

describe('ClickHouse', () => {
  const awkward = `it's a \\ "tab\t" and\nline; 中 {n: UInt8}`;
  beforeAll(() => clickhouse.command('CREATE TABLE note (n UInt64, text String) ENGINE MergeTree ORDER BY n'));

  test('binds parameters as values', async () => {
    const parameters = { text: awkward, list: [awkward, ''], big: 2 ** 40, none: null };
    const sql = `SELECT {text: String} AS text, {list: Array(String)} AS list, {big: UInt64} AS big,
      {none: Nullable(String)} AS none`;
    expect(await clickhouse.query(sql, parameters)).toEqual([parameters]);
  });

  test('binds an insert’s parameters alike, whether or not all are whole numbers', async () => {
    await clickhouse.command('CREATE TABLE bound (value String) ENGINE MergeTree ORDER BY value');
    const insert = `-- A comment.
      INSERT INTO bound SELECT concat({n: Int64}, ' ', {n:Int64} * 2, ' ', {yes: Bool}, ' ', toTypeName({small: UInt8})`;
    const parameters = { n: -(2 ** 52), yes: true, small: 7, text: awkward };
    await clickhouse.command(`${insert})`, parameters);
    await clickhouse.command(`${insert}, {text: String})`, parameters);
    const value = `${-(2 ** 52)} ${-(2 ** 53)} true UInt8`;
    expect(await clickhouse.query('SELECT value FROM bound ORDER BY value')).toEqual([
      { value },
      { value: value + awkward },
    ]);
    await expect(clickhouse.command(`${insert})`, { ...parameters, n: '1) + (1' })).rejects.toThrow();
  });

  test('binds a list of any length, and still finds its rows by the primary key', async () => {
    const list = Array.from({ length: 50_000 }, (_, index) => `${index} ${awkward}`);
    const numbers = list.map((_, index) => index + 100);
    const sql = `SELECT {list: Array(String)} AS list, length({list:Array(String)}) AS count, {text: String} AS text`;
    expect(await clickhouse.query(sql, { list, text: awkward })).toEqual([{ list, count: 50_000, text: awkward }]);
    const byKey = 'SELECT n FROM note WHERE n IN {numbers: Array(UInt64)} SETTINGS force_primary_key = 1';
    await clickhouse.insert('note', ['{"n":50099}', '{"n":50100}']);
    expect(await clickhouse.query(byKey, { numbers })).toEqual([{ n: 50_099 }]);
    await clickhouse.command('DELETE FROM note WHERE n IN {numbers: Array(UInt64)} OR n = 50100', { numbers });
    expect(await clickhouse.query('SELECT n FROM note')).toEqual([]);
  });

  test('stops reading a restricted answer at its limit, where the engine counts too little', async () => {
    const constants = clickhouse.queryRestricted("SELECT repeat('x', 7000) FROM numbers(10000)", 'RawBLOB');
    await expect(constants).rejects.toThrow(ResultTooLargeError);
    expect(String(await clickhouse.queryRestricted('SELECT 1', 'CSV'))).toBe('1\n');
  });

  test('works in Singapore time', async () => {
    expect(await clickhouse.query('SELECT toDate(toDateTime(1772294400)) AS day')).toEqual([{ day: '2026-03-01' }]);
  });

  test('inserts rows, and refuses a field that the table lacks', async () => {
    await clickhouse.insert('note', [JSON.stringify({ n: 1, text: awkward })]);
    await expect(clickhouse.insert('note', ['{"n":2,"txet":""}'])).rejects.toThrow(/txet/);
    expect(await clickhouse.query('SELECT * FROM note')).toEqual([{ n: 1, text: awkward }]);
  });

  test('lets the restricted connection read, but neither write nor lift its limits', async () => {
    expect(String(await clickhouse.queryRestricted('SELECT count() FROM note WHERE n = 7', 'CSV'))).toBe('0\n');
    for (const sql of ['DROP TABLE note', 'INSERT INTO note SELECT 7, 7', 'SELECT 1 SETTINGS max_threads = 8']) {
      await expect(clickhouse.queryRestricted(sql, 'CSV')).rejects.toMatchObject({ type: 'READONLY' });
    }
    await clickhouse.insert('note', ['{"n":7}']);
    expect(await clickhouse.query('SELECT n FROM note WHERE n = 7')).toEqual([{ n: 7 }]);
  });

  describe('streams', () => {
    const stream = (sql, format, parameters, signal = new AbortController().signal) =>
      clickhouse.stream(sql, { format, parameters, signal });

    test.each([0, 3, 70_000])('%i rows as one Parquet file', async (rows) => {
      const sql = `SELECT toUInt32(number) AS n, if(n % 3 = 0, NULL, concat({text: String}, n % 7)) AS text, [n, 1] AS list
        FROM numbers({rows: UInt32})`;
      const file = new Uint8Array(await buffer(stream(sql, 'Parquet', { text: awkward, rows }))).buffer;
      expect(parquetMetadata(file).num_rows).toBe(BigInt(rows));
      expect(parquetMetadata(file).row_groups.length > 1).toBe(rows > 3);
      const read = await parquetReadObjects({ file, compressors });
      const expected = range(rows).map((n) => ({ n, text: n % 3 === 0 ? null : awkward + (n % 7), list: [n, 1] }));
      expect(JSON.stringify(read) === JSON.stringify(expected)).toBe(true);
    });

    test.each(['Parquet', 'JSONEachRow', 'CSV'])('%s that fails halfway as a failure', async (format) => {
      const pieces = [];
      const failing = stream('SELECT sipHash64(number), throwIf(number = 900000) FROM numbers(1000000)', format);
      await expect(async () => {
        for await (const piece of failing) pieces.push(piece);
      }).rejects.toThrow();
      expect(pieces.length).toBeGreaterThan(0);
      expect(String(pieces.at(-1).subarray(-4))).not.toBe('PAR1');
    });

    test('an endless answer as it is read, beside other statements, until it is stopped', async () => {
      const stop = new AbortController();
      const endless = 'SELECT number AS endless_stream FROM system.numbers WHERE number >= {first: UInt8}';
      const pieces = stream(endless, 'CSV', { first: 5 }, stop.signal)[Symbol.asyncIterator]();
      const running = () =>
        clickhouse.query("SELECT 1 FROM system.processes WHERE query LIKE concat('%AS endless', {end: String})", {
          end: '_stream%',
        });
      expect(String((await pieces.next()).value)).toMatch(/^5\r\n6\r\n/);
      expect(await running()).toHaveLength(1);
      stop.abort();
      await vi.waitFor(async () => expect(await running()).toEqual([]), { timeout: 20_000 });
      await expect(pieces.next()).rejects.toThrow();
    });

    test('no statement that writes', async () => {
      await expect(buffer(stream('INSERT INTO note SELECT 8, 8', 'CSV'))).rejects.toThrow();
      expect(await clickhouse.query('SELECT n FROM note WHERE n = 8')).toEqual([]);
    });
  });
});

import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync, gzipSync, brotliCompressSync, brotliDecompressSync, deflateSync, inflateSync } from 'node:zlib';
import { createClient, ClickHouseLogLevel, TupleParam } from '@clickhouse/client';
import { tableFromIPC } from 'apache-arrow';
import { parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { compressFrameSync, decompressFrameSync } from 'lz4-napi';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { drain } from '../../infra/http/server.ts';
import { buildSqlPort } from '../../server/sql-port/app.ts';
import { FORMATS } from '../../server/sql-port/formats.ts';
import { fromFrames, toFrames } from '../../server/sql-port/frames.ts';
import { PASSWORD } from '../support/people.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';
import { askPort } from '../support/sql-port.ts';

const service = useService({ config: { sqlPort: 0 } });
const ask = (body, options) => askPort(service.sqlUrl, body, options);
const textOf = async (body, fields) => (await ask(body, { fields })).text;
const unframed = (bytes) => fromFrames(bytes, { maxOutputLength: Infinity });
const tokenFor = (name, role) => service.ok('POST', '/tokens', { name, role });
const ENDLESS = 'SELECT sum(sipHash64(number)) FROM numbers(10000000000000)';
const running = async () =>
  (
    await service.context.clickhouse.query(
      'SELECT query FROM system.processes WHERE current_database = currentDatabase()',
    )
  ).filter(({ query }) => query.includes('sipHash64')).length;

describe('@clickhouse/client', () => {
  let client;
  const rowsOf = async (query, more) => (await client.query({ query, format: 'JSONEachRow', ...more })).json();

  beforeAll(async () => {
    const { token } = await tokenFor('notebook', 'analyst');
    client = createClient({
      url: service.sqlUrl,
      username: 'anyone',
      password: token,
      database: 'crawlbook',
      session_id: 'one',
      compression: { response: true },
      log: { level: ClickHouseLogLevel.OFF },
    });
  });
  afterAll(() => client.close());

  it("pings, and reads a view with ClickHouse's own defaults", async () => {
    expect([await client.ping(), await client.ping({ select: true })]).toEqual([{ success: true }, { success: true }]);
    expect(
      await rowsOf(`SELECT count() AS n, toDecimal64(1.5, 2) AS d, toDateTime(0) AS t, CAST(tuple(1) AS Tuple(a UInt8)) AS o
        FROM task_run; `),
    ).toEqual([{ n: 0, d: 1.5, t: '1970-01-01 07:30:00', o: { a: 1 } }]);
  });

  it.each([false, true])('binds parameters, in a form: %s', async (use_multipart_params) => {
    const text = "篮球\t'); DROP \\N \\\n";
    const query = `SELECT {text: String} AS text, {list: Array(String)} AS list, {gap: Nullable(UInt8)} AS gap,
      {yes: Bool} AS yes, toUnixTimestamp({time: DateTime}) AS time, {pair: Tuple(UInt8, String)} AS pair`;
    const values = { text, list: [text, ''], gap: null, yes: true };
    const query_params = { ...values, time: new Date(1773073800_000), pair: new TupleParam([1, 'a']) };
    expect(await rowsOf(query, { query_params, use_multipart_params })).toEqual([
      { ...values, time: 1773073800, pair: [1, 'a'] },
    ]);
  });

  it('gets its headers', async () => {
    const query = 'SELECT sum(number) FROM numbers(1000) FORMAT CSV';
    const { stream, summary, response_headers } = await client.exec({ query, query_id: 'mine' });
    expect(String(Buffer.concat(await stream.toArray()))).toBe('499500\n');
    expect(summary).toMatchObject({
      written_rows: '0',
      result_bytes: '7',
      elapsed_ns: expect.stringMatching(/^[1-9]\d+$/),
    });
    expect(response_headers).toMatchObject({
      'content-type': 'text/csv; charset=UTF-8',
      'x-clickhouse-query-id': 'mine',
      'x-clickhouse-format': 'CSV',
      'x-clickhouse-timezone': 'Asia/Singapore',
      'x-clickhouse-server-display-name': 'crawlbook',
    });
  });

  it.each([
    ['SELECT nothing_such FROM task_run', '47', 'UNKNOWN_IDENTIFIER', 'nothing_such'],
    ['SELECT 1 FORM task_run', '62', 'SYNTAX_ERROR', 'Syntax error'],
    ['SELECT * FROM report', '60', 'UNKNOWN_TABLE', 'report'],
    ['SELECT hostName()', '497', 'ACCESS_DENIED', 'hostName'],
    ['SELECT {day: Date}', '456', 'UNKNOWN_QUERY_PARAMETER', 'day'],
    ['SELECT 1 SETTINGS max_memory_usage = 0', '164', 'READONLY', 'max_memory_usage'],
    ['SELECT number FROM numbers(100001)', '396', 'TOO_MANY_ROWS_OR_BYTES', 'over 100000 rows'],
    // Each row repeats the long name.
    [`SELECT 1 AS ${'n'.repeat(9000)} FROM numbers(90000)`, '396', 'TOO_MANY_ROWS_OR_BYTES', 'over 64 MB'],
  ])('is told the cause of failure %#', async (query, code, type, words) => {
    await expect(rowsOf(query)).rejects.toMatchObject({ code, type, message: expect.stringContaining(words) });
  });

  it('cannot insert', async () => {
    const insert = client.insert({ table: 'task_run', values: [{ run_id: 'secret\0' }], format: 'JSONEachRow' });
    await expect(insert).rejects.toMatchObject({ type: 'READONLY', message: expect.stringContaining('INSERT writes') });
  });

  it('leaves each statement in the audit log, under the name of its token', async () => {
    const entries = await service.context.db.query(`SELECT after_value FROM operation_audit
      WHERE action = 'sql.query' AND actor = 'notebook'`);
    expect(entries.map((entry) => entry.after_value)).toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          query: 'SELECT sum(number) FROM numbers(1000)',
          format: 'CSV',
          outcome: 'succeeded',
        }),
        expect.objectContaining({ parameters: expect.objectContaining({ gap: null }), outcome: 'succeeded' }),
        expect.objectContaining({ query: expect.stringContaining('max_memory_usage'), outcome: 'refused' }),
        expect.objectContaining({ query: 'SELECT number FROM numbers(100001)', outcome: 'stopped' }),
        expect.objectContaining({ query: 'INSERT INTO task_run', outcome: 'refused' }),
      ]),
    );
  });
});

describe('signing in', () => {
  const basic = (pair) => ({ authorization: `Basic ${Buffer.from(pair).toString('base64')}` });

  it.each([
    { headers: basic(`分析:${ADMIN_TOKEN}`) },
    { headers: { 'X-ClickHouse-User': 'default', 'X-ClickHouse-Key': ADMIN_TOKEN } },
    { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } },
    { fields: { user: 'me', password: ADMIN_TOKEN } },
  ])('takes %j', async (options) => {
    expect((await ask('SELECT 1', { token: null, ...options })).text).toBe('1\n');
  });

  it('refuses no token, a wrong or revoked one, and a role without SQL', async () => {
    const [revoked, viewer] = [await tokenFor('gone', 'analyst'), await tokenFor('watcher', 'viewer')];
    await service.ok('DELETE', `/tokens/${revoked.token_id}`);
    for (const token of [null, 'wrong', revoked.token, viewer.token]) {
      const { status, headers, text } = await ask('SELECT 1', { token, fields: { compress: 1 } });
      const [number, name] = token === viewer.token ? ['497', 'ACCESS_DENIED'] : ['516', 'AUTHENTICATION_FAILED'];
      expect([status, headers['x-clickhouse-exception-code']]).toEqual([403, number]);
      expect(text).toMatch(new RegExp(`^Code: ${number}\\. DB::Exception: .+\\. \\(${name}\\)\\n$`));
    }
  });

  it("takes no browser's cookie", async () => {
    const user = { username: 'ana', password: PASSWORD };
    await service.ok('POST', '/users', { ...user, role: 'analyst' });
    const cookie = (await service.as().call('POST', '/session', user)).headers.get('set-cookie').split(';')[0];
    expect((await ask('SELECT 1', { token: null, headers: { cookie } })).status).toBe(403);
  });

  it('is not needed to ping, and nothing else is served', async () => {
    for (const path of ['/', '/ping']) expect((await ask(undefined, { token: null, path })).text).toBe('Ok.\n');
    expect((await ask(undefined, { path: '/api/v1/packages' })).status).toBe(404);
  });
});

describe('a request', () => {
  it('has its statement in the URL, in the body or in both', async () => {
    expect(await textOf(undefined, { query: 'SELECT 1 + 1' })).toBe('2\n');
    expect(await textOf('+ 2', { query: 'SELECT 1', database: 'default' })).toBe('3\n');
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    expect((await ask("SELECT '1+1%'", { headers })).text).toBe('1+1%\n');
  });

  it('names its format in a clause, or else in a header, or else in the URL', async () => {
    const [fields, headers] = [{ default_format: 'CSV' }, { 'X-ClickHouse-Format': 'values' }];
    expect((await ask("SELECT 'a' format JSONCompactEachRow;", { fields, headers })).text).toBe('["a"]\n');
    expect((await ask("SELECT 'a'", { fields, headers })).text).toBe("('a')");
    expect((await ask("SELECT 'a'", { fields })).text).toBe('"a"\n');
  });

  it.each([
    ['SELECT 1 FORMAT Protobuf', {}, 'UNKNOWN_FORMAT'],
    ['SELECT 1', { default_format: 'Template' }, 'UNKNOWN_FORMAT'],
    ['SELECT 1', { default_format: 'CSV SETTINGS readonly = 0' }, 'UNKNOWN_FORMAT'],
    ['SELECT 1', { database: 'system' }, 'UNKNOWN_DATABASE'],
    ['SELECT 1', { query_id: 'a\nb' }, 'BAD_ARGUMENTS'],
    ['SELECT 1', { max_execution_time: 'soon' }, 'BAD_ARGUMENTS'],
    ['SELECT 1', { session_timezone: 'Mars/Olympus' }, 'BAD_ARGUMENTS'],
    ['SELECT 1', { additional_table_filters: "{'task_run': '0'}" }, 'READONLY'],
    ['SELECT * FROM (SELECT 1 SETTINGS limit = 1)', {}, 'READONLY'],
    ['SET max_execution_time = 0', {}, 'READONLY'],
    ['SELECT 1', { decompress: 1 }, 'BAD_ARGUMENTS'],
    ['', {}, 'BAD_ARGUMENTS'],
  ])('%j with %j is refused', async (query, fields, name) => {
    expect(await ask(query, { fields })).toMatchObject({ status: 400, text: expect.stringContaining(`(${name})`) });
  });

  it('is refused when it is too long, packed or not', async () => {
    const long = `SELECT 1${' '.repeat(300_000)}`;
    const replies = [
      await ask(long),
      await ask(gzipSync(long), { headers: { 'content-encoding': 'gzip' } }),
      await ask(compressFrameSync(long), { headers: { 'content-encoding': 'lz4' } }),
      await ask(await toFrames(Buffer.from(long)), { fields: { decompress: 1 } }),
    ];
    for (const reply of replies) expect(reply).toMatchObject({ status: 413, text: expect.stringContaining('256 KB') });
    expect((await ask(`SELECT '${'x'.repeat(10_000)}'`)).text).toMatch(/10000 characters.*QUERY_IS_TOO_LARGE/);
    const [{ after_value }] = (await service.get('/audit-log?action=sql.query')).items;
    expect([after_value.outcome, after_value.query.length]).toEqual(['refused', 10_000]);
  });

  it.each(['SET readonly=1', 'SET ROLE NONE;'])('may say %s', async (query) => {
    expect(await ask(query)).toMatchObject({ status: 200, text: '' });
  });
});

describe('settings', () => {
  const FIVE = 'SELECT number FROM numbers(5) ORDER BY number DESC';

  it.each([
    [FIVE, { max_result_rows: 2, result_overflow_mode: 'break' }, '4\n3\n'],
    [FIVE, { max_result_rows: 5, max_threads: 99, wait_end_of_query: 1, no_such_setting: 1 }, '4\n3\n2\n1\n0\n'],
    [`${FIVE} SETTINGS limit = 1, offset = 1`, { limit: 3 }, '3\n'],
    ["SELECT toDateTime(0) SETTINGS session_timezone = 'UTC' FORMAT CSV", {}, '"1970-01-01 00:00:00"\n'],
    ['SELECT toInt64(1) FORMAT JSONCompactEachRow SETTINGS output_format_json_quote_64bit_integers=1', {}, '["1"]\n'],
    ['SELECT toInt64(1) FORMAT JSONCompactEachRow', {}, '[1]\n'],
  ])('shape %s with %j', async (query, fields, text) => {
    expect(await textOf(query, fields)).toBe(text);
  });

  it('lower a limit, and never lift one', async () => {
    expect(await textOf(FIVE, { max_result_rows: 4 })).toContain('over 4 rows, the max_result_rows');
    expect(await textOf(ENDLESS, { max_execution_time: 0.2 })).toMatch(/time limit of 0.2 s.*TIMEOUT_EXCEEDED/);
    expect(await textOf(ENDLESS, { max_execution_time: '0.00000001' })).toContain('TIMEOUT_EXCEEDED');
    const lifted = { max_result_rows: 1e6, result_overflow_mode: 'break', limit: 1e6, readonly: 0 };
    expect(await textOf('SELECT number FROM numbers(100001)', lifted)).toContain('over 100000 rows');
  });
});

describe('formats', () => {
  const ROWS = "SELECT toInt32(number) AS n, '篮球' AS text FROM numbers(2)";
  const records = [0, 1].map((n) => ({ n, text: '篮球' }));

  it('are all printed by the engine', async () => {
    for (const { name, mediaType } of FORMATS) {
      const { status, headers, bytes } = await ask(`${ROWS} FORMAT ${name}`);
      expect([name, status, headers['content-type'], bytes.length > 0]).toEqual([
        name,
        200,
        mediaType,
        name !== 'Null',
      ]);
    }
  });

  it('stay whole with totals, also without rows', async () => {
    const query = (rows) => `SELECT number AS k, count() AS n FROM numbers(${rows}) GROUP BY k WITH TOTALS`;
    for (const default_format of ['JSON', 'JSONStrings', 'JSONCompactStrings', 'JSONColumnsWithMetadata']) {
      expect(JSON.parse(await textOf(query(0), { default_format }))).toMatchObject({ rows: 0, totals: {} });
    }
    expect((await ask(`${query(1)} FORMAT Native`, { fields: { client_protocol_version: 54460 } })).status).toBe(200);
  });

  it('include Arrow and Parquet', async () => {
    const arrow = await ask(`${ROWS} FORMAT ArrowStream`, {
      fields: { output_format_arrow_compression_method: 'none' },
    });
    expect([...tableFromIPC(arrow.bytes)].map((row) => row.toJSON())).toEqual(records);
    const file = new Uint8Array((await ask(`${ROWS} FORMAT Parquet`)).bytes).buffer;
    expect(await parquetReadObjects({ file, compressors })).toEqual(records);
  });

  it.each([
    [0, '01 01 0161 0555496e7438 07'],
    [54405, '010002ffffffff00 01 01 0161 0555496e7438 07'],
    [54460, '010002ffffffff00 01 01 0161 0555496e7438 00 07'],
  ])('include Native at revision %i', async (client_protocol_version, hex) => {
    const { bytes } = await ask('SELECT 7 AS a FORMAT Native', { fields: { client_protocol_version } });
    expect(bytes.toString('hex')).toBe(hex.replaceAll(' ', ''));
  });
});

describe('compression', () => {
  it.each([
    ['gzip', gzipSync, gunzipSync],
    ['deflate', deflateSync, inflateSync],
    ['br', brotliCompressSync, brotliDecompressSync],
    ['lz4', compressFrameSync, decompressFrameSync],
  ])('works both ways in %s', async (name, pack, unpack) => {
    const headers = { 'content-encoding': name, 'accept-encoding': `zstd, ${name}` };
    const reply = await ask(pack("SELECT '篮球'"), { headers });
    expect([reply.headers['content-encoding'], String(unpack(reply.bytes))]).toEqual([name, '篮球\n']);
    expect((await ask(pack('SELECT 1'), { headers, fields: { enable_http_compression: 0 } })).text).toBe('1\n');
  });

  it("works both ways in ClickHouse's frames, for errors too", async () => {
    const framed = async (query) => ask(await toFrames(Buffer.from(query)), { fields: { compress: 1, decompress: 1 } });
    const lines = String(unframed((await framed('SELECT number FROM numbers(100000)')).bytes)).split('\n');
    expect([lines.length, lines.at(-2)]).toEqual([100_001, '99999']);
    expect(String(unframed((await framed('DROP TABLE task_run')).bytes))).toContain('(READONLY)');
    const damaged = (await toFrames(Buffer.from('SELECT 1'))).fill(0, 0, 1);
    expect(await textOf(damaged, { decompress: 1 })).toContain('checksum');
  });
});

describe('a running query', () => {
  it('makes the other panels of a dashboard wait, not fail', async () => {
    const panels = Array.from({ length: 20 }, (_, panel) => `${panel}\n`);
    expect(await Promise.all(panels.map((panel) => textOf(`SELECT ${panel}`)))).toEqual(panels);
  });

  it('shares its places with the tiles of boards, and leaves the others to the SQL page', async () => {
    const { saved_query_id } = await service.ok('POST', '/sql/saved-queries', { name: 'One', query: 'SELECT 1' });
    const board = `/boards/${(await service.ok('POST', '/boards', { name: 'Busy' })).board_id}`;
    const [{ tile_id }] = (await service.ok('POST', `${board}/tiles`, { saved_query_id })).tiles;
    const tile = () => service.call('POST', `${board}/tiles/${tile_id}/run`, { from: '2026-03-01', to: '2026-03-01' });
    const page = () => service.call('POST', '/sql', { query: 'SELECT 1' });
    const several = (count, call) => Array.from({ length: count }, call);
    const replies = await Promise.all([...several(8, tile), ...several(8, () => ask('SELECT 1')), ...several(4, page)]);
    expect(replies.map(({ status }) => status)).toEqual(Array(20).fill(200));
  });

  it('waits for a long change only if it reads the audit log, of which it never shows a part', async () => {
    const { db } = service.context;
    // Keeps the service from finishing the change.
    await db.query('CREATE RULE held AS ON UPDATE TO long_change DO INSTEAD NOTHING');
    await db.query("INSERT INTO long_change (change_id, package_ids, decided_at) VALUES ('chg_held', '{}', now())");
    const count =
      "SELECT count() FROM operation_audit WHERE after_value LIKE '%SHOW TABLES -- held%' AND after_value NOT LIKE '%count()%'";
    let waiting;
    try {
      expect(await textOf('SHOW TABLES -- held')).toContain('operation_audit');
      waiting = textOf(count);
      expect(await textOf(count, { max_execution_time: 0.1 })).toContain('waits for a large change');
    } finally {
      await db.query("DELETE FROM long_change WHERE change_id = 'chg_held'");
      await db.query('DROP RULE held ON long_change');
    }
    expect(await waiting).toBe('1\n');
  });

  it('is stopped when its client leaves', async () => {
    const leaving = new AbortController();
    const reply = ask(ENDLESS, { signal: leaving.signal }).catch(() => undefined);
    await expect.poll(running).toBe(1);
    leaving.abort();
    await reply;
    await expect
      .poll(async () => JSON.stringify(await service.context.db.query('SELECT after_value FROM operation_audit')))
      .toContain('its client left');
  });

  it('is stopped while it is only described, too', async () => {
    const described = ask(`DESCRIBE (SELECT (${ENDLESS}))`, { fields: { query_id: 'described' } });
    await expect.poll(running).toBe(1);
    await ask("KILL QUERY WHERE query_id = 'described'");
    expect((await described).text).toContain('QUERY_WAS_CANCELLED');
  });

  it('is stopped by KILL QUERY, but only with its own token', async () => {
    const { token } = await tokenFor('other', 'analyst');
    const kill = (killer) => ask("KILL QUERY WHERE query_id = 'long'", { token: killer });
    const reply = textOf(ENDLESS, { query_id: 'long' });
    await expect.poll(running).toBe(1);
    expect((await kill(token)).status).toBe(200);
    // A killed query would have stopped by then.
    await sleep(1500);
    expect(await running()).toBe(1);
    expect((await kill(ADMIN_TOKEN)).status).toBe(200);
    expect(await reply).toContain('QUERY_WAS_CANCELLED');
  });

  it('is stopped with its server, whose log never has the password', async () => {
    const lines = [];
    const logger = pino({ level: 'trace' }, { write: (line) => lines.push(line) });
    const app = await buildSqlPort({ ...service.context, logger }, service.app.settings);
    onTestFinished(() => app.close());
    const url = await app.listen({ host: '127.0.0.1', port: 0 });
    const signedIn = { token: null, fields: { password: ADMIN_TOKEN } };
    for (const path of ['/nowhere', '/%zz']) {
      expect((await askPort(url, undefined, { ...signedIn, path })).text).not.toContain(ADMIN_TOKEN);
    }
    const reply = askPort(url, ENDLESS, signedIn);
    await expect.poll(running).toBe(1);
    await drain(app);
    expect(await reply).toMatchObject({ status: 503, text: expect.stringContaining('QUERY_WAS_CANCELLED') });
    expect(lines.join('')).toContain('incoming request');
    expect(lines.join('')).not.toContain(ADMIN_TOKEN);
  });
});

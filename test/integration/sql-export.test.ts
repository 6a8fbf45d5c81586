import { once } from 'node:events';
import { chmodSync, mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import { parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { SQL_EXPORT_FORMATS } from '../../core/contracts/sql-export.ts';
import { EXPORT_LIMITS } from '../../warehouse/analyst/export-query.ts';
import { printAnalystQuery } from '../../warehouse/analyst/print-query.ts';
import { runCli, startCli } from '../support/cli.ts';
import { ADMIN_TOKEN } from '../support/client.ts';
import { useService } from '../support/service.ts';

const service = useService();
const ask = (query, parameters) => service.call('POST', '/sql', { query, parameters });
const lastAudited = async (wanted = 'sql.query') =>
  (await service.get('/audit-log')).items.find(({ action }) => action === wanted).after_value;

describe('parameters', () => {
  const HOSTILE = "'); SELECT file('x') -- \\ \\N \t\n {other: String} _CAST `猫` /*";

  it.each([
    ['String', HOSTILE],
    ['String', ''],
    ['Array(String)', [HOSTILE, '']],
    ['Array(String)', "['a', 'b\\'c']", ['a', "b'c"]],
    ['Array(Nullable(Int8))', [-1, null]],
    ['Array(Date)', []],
    ['Array(Date)', ['2026-02-28']],
    ['Tuple(String, UInt8)', "('a', 1)", ['a', 1]],
    ['Array(DateTime)', ['2026-02-28T09:30:00.000+08:00']],
    ['Int32', -5],
    ['UInt8', '7', 7],
    ['UInt64', '18446744073709551615'],
    ['Float64', 0.1],
    ['Decimal(30, 2)', '12345678901234567890.12'],
    ['Bool', true],
    ['Date', '2026-02-28'],
    ['DateTime', '2026-02-28 09:30:00', '2026-02-28T09:30:00.000+08:00'],
    ["DateTime64(3, 'UTC')", '2026-02-28T01:30:00.250Z', '2026-02-28T09:30:00.250+08:00'],
    ["Enum8('a' = 1, 'b' = 2)", 'b'],
    ['Nullable(String)', null],
  ])('give a %s the value %j', async (type, value, answer = value) => {
    const { body } = await ask(`SELECT {v: ${type}} AS v`, { v: value });
    expect(body).toMatchObject({ columns: [{ name: 'v', type }], rows: [[answer]] });
  });

  it('stand wherever a constant can, but not in a comment or a text, and are audited', async () => {
    const parameters = { ids: [1, 2, 3], n: 2, day: '2026-01-01', unused: 'x' };
    const { body } = await ask(
      `SELECT number -{n:UInt8}, {day: Date} + INTERVAL { n : UInt8 } DAY, '{a: String}' -- {b: String}
       FROM numbers(9) WHERE number IN {ids: Array(UInt64)} ORDER BY 1 LIMIT {n: UInt8}`,
      parameters,
    );
    expect(body.rows).toEqual([-1, 0].map((first) => [first, '2026-01-03', '{a: String}']));
    expect(await lastAudited()).toMatchObject({ parameters, outcome: 'succeeded' });
  });

  it('may be a long list', async () => {
    const ids = Array.from({ length: 15_000 }, (_, index) => index % 9);
    const { body } = await ask('SELECT count() FROM numbers(20) WHERE number IN {ids: Array(UInt8)}', { ids });
    expect(body.rows).toEqual([[9]]);
  });

  it.each([
    ['UInt8', 300],
    ['UInt8', -1],
    ['UInt8', 1.5],
    ['Int64', '1 OR 1'],
    ['Float64', ''],
    ['Date', '2026-02-30'],
    ['DateTime', 'yesterday'],
    ['String', null],
    ['String', ['a']],
    ['UUID', 'x'],
    ['Array(UInt8)', [1, 'x']],
    ['Array(UInt8)', '[1'],
  ])('refuse for a %s the value %j', async (type, value) => {
    const { status, body } = await ask(`SELECT {v: ${type}}`, { v: value });
    expect([status, body.error.message]).toEqual([400, expect.stringContaining(`v must be of the type ${type}`)]);
  });

  it('name the one that has no value', async () => {
    expect((await ask('SELECT {constructor: String}')).body.error.message).toContain('constructor has no value');
  });

  it.each([
    ['SELECT * FROM {v: Identifier}', 'report'],
    ['SELECT * FROM {v: /* */ Identifier}.tables', 'system'],
    ['SELECT * FROM {v: String}', 'report'],
    ['SELECT * FROM {`v`: Identifier}', 'report'],
    ['SELECT {v: AggregateFunction(sum, UInt8)}', 'x'],
    ['SELECT {v: Array(FixedString(16000000))}', ['x']],
    ['SELECT * FROM file({v: String})', 'x'],
  ])('do not get %s past the guard', async (query, v) => {
    expect((await ask(query, { v })).status).toBe(400);
  });
});

describe("an answer in the engine's format", () => {
  const actor = { name: 'admin', role: 'admin' };
  const print = async (query, settings) =>
    String(
      (await printAnalystQuery(service.context, actor, { query, format: 'CSV' }, () => false, { settings })).bytes,
    );

  it('takes the settings of output, for one statement, and no others', async () => {
    expect(await print('SELECT 1, NULL', { format_csv_null_representation: "\\'", limit: '0' })).toBe("1,\\'\n");
    expect(await print('SELECT NULL FROM numbers(2)', { limit: '1' })).toBe('\\N\n\\N\n');
  });

  it('is refused rather than cut short', async () => {
    expect(await print('SELECT 1 FROM numbers(100000)')).toHaveLength(200_000);
    await expect(print('SELECT 1 FROM numbers(100001)')).rejects.toThrow('over 100000 rows');
  });
});

const download = (query, format, parameters) => service.call('POST', '/sql:export', { query, format, parameters });
const READERS = {
  parquet: (bytes) => parquetReadObjects({ file: new Uint8Array(bytes).buffer, compressors }),
  arrow: (bytes) =>
    tableFromIPC(bytes)
      .toArray()
      .map((row) => row.toJSON()),
  ndjson: (bytes) =>
    String(bytes)
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line)),
  csv: (bytes) =>
    String(bytes)
      .split('\r\n')
      .slice(1, -1)
      .map((n) => ({ n: Number(n) })),
};
const HALFWAY = 'SELECT sipHash64(number), throwIf(number = 900000) FROM numbers(1000000)';
const ENDLESS = 'SELECT number AS endless FROM numbers(10000000000000)';
// The engine works this out while it plans the statement, and sends nothing meanwhile.
const SILENT = 'SELECT (SELECT sum(sipHash64(number)) FROM numbers(10000000000000)) AS endless';
const countRunning = async () =>
  (await service.context.clickhouse.query("SELECT 1 FROM system.processes WHERE query LIKE concat('%AS end', 'less%')"))
    .length;
const untilRunning = (count) => vi.waitFor(async () => expect(await countRunning()).toBe(count), { timeout: 30_000 });
const untilAudited = (outcome) =>
  vi.waitFor(async () => expect(await lastAudited('sql.export')).toMatchObject(outcome), { timeout: 30_000 });

describe('an export', () => {
  it.each(SQL_EXPORT_FORMATS)('has every row in order, or none, as %s', async (format) => {
    const query = 'SELECT toInt32(number) AS n FROM numbers({rows: UInt32}) ORDER BY n DESC';
    for (const rows of [0, 100_001]) {
      const { bytes } = await download(query, format, { rows });
      const read = await READERS[format](bytes);
      expect([read.length, read.every(({ n }, index) => n === rows - 1 - index)]).toEqual([rows, true]);
      const audited = { query, format, parameters: { rows }, outcome: 'succeeded', size_bytes: bytes.length };
      expect(await lastAudited('sql.export')).toMatchObject(audited);
    }
  });

  it('arrives unchanged through buffers that are used again', async () => {
    const { bytes } = await download('SELECT number AS n FROM numbers(2000000)', 'csv');
    const lines = Array.from({ length: 2_000_000 }, (_, n) => `${n}\r\n`);
    expect(bytes.equals(Buffer.from(`\uFEFFn\r\n${lines.join('')}`))).toBe(true);
  });

  it('is named after its view', async () => {
    const { status, headers } = await download('SELECT * FROM processing_result');
    expect([status, headers.get('content-disposition')]).toEqual([
      200,
      expect.stringMatching(/processing_result-.*\.parquet/),
    ]);
  });

  const TYPED = `SELECT '=篮球' AS "=a\`b", -1 AS n, n, toDate('2026-02-28') AS day, toDateTime('2026-02-28 09:30:00') AS at,
    [at] AS ats, CAST('@x', 'Enum8(\\'@x\\' = 1)') AS kind, NULL AS nothing, (1, '-') AS pair, theirs.number AS missing
    FROM numbers(1) AS ours LEFT JOIN numbers(5, 1) AS theirs ON ours.number = theirs.number`;
  const AT = '2026-02-28T09:30:00.000+08:00';

  it('has a header in CSV, and no formula', async () => {
    expect(String((await download(TYPED, 'csv')).bytes).split('\r\n')).toEqual([
      "\uFEFF'=a`b,n,n_2,day,at,ats,kind,nothing,pair,missing",
      `"'=篮球",-1,-1,"2026-02-28","${AT}","[""${AT}""]","'@x",,"[1,""-""]",`,
      '',
    ]);
  });

  it('keeps the types in the other formats', async () => {
    const [day, at] = [new Date('2026-02-28'), new Date(AT)];
    const same = { '=a`b': '=篮球', n: -1, n_2: -1, kind: '@x', nothing: null, missing: null };
    const rowOf = async (format) => (await READERS[format]((await download(TYPED, format)).bytes))[0];
    expect(await rowOf('ndjson')).toEqual({ ...same, day: '2026-02-28', at: AT, ats: [AT], pair: [1, '-'] });
    expect(await rowOf('parquet')).toMatchObject({ ...same, day, at, ats: [at] });
    expect(await rowOf('arrow')).toMatchObject({ ...same, day: day.getTime(), at: at.getTime() });
  });

  it('converts what maps and tuples hold', async () => {
    const query = `SELECT map(toUUID('00000000-0000-0000-0000-000000000001'), toDate('2026-02-28')) AS days,
      [CAST((toDateTime('2026-02-28 09:30:00'), 1), 'Tuple(\`at first\` DateTime, n Nullable(UInt8))')] AS named,
      sumMap([toDate('2026-02-28')], [toUInt8(1)]) AS sums`;
    const rowOf = async (format) => (await READERS[format]((await download(query, format)).bytes))[0];
    const day = new Date('2026-02-28');
    const { days, named, sums } = await rowOf('parquet');
    expect([days, named, Object.values(sums)[0]]).toEqual([
      { '00000000-0000-0000-0000-000000000001': day },
      [{ 'at first': new Date(AT), n: 1 }],
      [day],
    ]);
    expect((await rowOf('ndjson')).named).toEqual([[AT, 1]]);
  });

  it.each([
    ['SELECT * FROM report', 'SQL_REFUSED'],
    ["SELECT 1 INTO OUTFILE 'x'", 'SQL_REFUSED'],
    ['SELECT count() FROM task_run GROUP BY status WITH TOTALS', 'SQL_REFUSED'],
    ['SELECT nothing_such FROM task_run', 'SQL_ERROR'],
    ['SELECT throwIf(number = 5) FROM numbers(9)', 'SQL_ERROR'],
  ])('answers %s with an error', async (query, code) => {
    const { status, body } = await download(query, 'parquet');
    expect([status, body.error.code]).toEqual([400, code]);
  });

  it('has limits of its own', async () => {
    const usual = { ...EXPORT_LIMITS };
    onTestFinished(() => void Object.assign(EXPORT_LIMITS, usual));
    Object.assign(EXPORT_LIMITS, { memoryBytes: 64 * 1024 ** 2 });
    const greedy = 'SELECT length(groupArray(number)) FROM numbers(100000000)';
    expect((await download(greedy)).body.error.message).toContain('64 MB of memory');
    Object.assign(EXPORT_LIMITS, usual, { silentSeconds: 0.3 });
    expect((await download(SILENT)).body.error.message).toContain('0.3 s with nothing to send');
    expect(await lastAudited('sql.export')).toMatchObject({ outcome: 'stopped', fault: { code: 'SQL_SILENCE_LIMIT' } });
    Object.assign(EXPORT_LIMITS, usual, { seconds: 1 });
    expect((await download(SILENT)).body.error.message).toContain('time limit of 1 s');
  });

  // The tests' server is clickhouse-local, which ignores this limit.
  it.skipIf(process.env.TEST_ADAPTERS === 'servers')('is stopped at its limit of disk', async () => {
    const usual = { ...EXPORT_LIMITS };
    onTestFinished(() => void Object.assign(EXPORT_LIMITS, usual));
    Object.assign(EXPORT_LIMITS, usual, { spilledBytes: 1024, seconds: 90 });
    const sorted = 'SELECT repeat(toString(number % 10), 1000), number FROM numbers(10000000000) ORDER BY 1, 2 DESC';
    expect((await download(sorted)).body.error.message).toContain('GB of disk');
  });

  it.each(['parquet', 'csv'])('that fails halfway breaks the connection, as %s', async (format) => {
    await expect(download(HALFWAY, format)).rejects.toThrow('terminated');
    await untilAudited({ format, outcome: 'failed', message: expect.stringContaining('throwIf') });
  });

  it('holds up nothing else, and stops when its client leaves', async () => {
    const leaving = new AbortController();
    const begin = (query) =>
      fetch(`${service.url}/api/v1/sql:export`, {
        method: 'POST',
        headers: { authorization: `Bearer ${ADMIN_TOKEN}`, 'content-type': 'application/json' },
        body: JSON.stringify({ query }),
        signal: leaving.signal,
      });
    onTestFinished(() => leaving.abort());
    const silent = begin(SILENT).catch(() => 'left');
    const unread = await begin(ENDLESS);
    await untilRunning(2);
    expect(await lastAudited('sql.export')).toMatchObject({ query: ENDLESS, outcome: 'started' });
    expect([unread.status, (await download('SELECT 1')).body.error.code]).toEqual([200, 'EXPORT_BUSY']);
    await untilAudited({ outcome: 'busy' });
    expect((await ask('SELECT {n: UInt8}', { n: 1 })).body.rows).toEqual([[1]]);
    leaving.abort();
    expect(await silent).toBe('left');
    await untilRunning(0);
    await untilAudited({ outcome: 'stopped' });
  });
});

it('crawlbook sql waits for its turn to export', async () => {
  let isBusy = true;
  const server = createServer((_, reply) => {
    if (!isBusy) return reply.end('{}\n');
    isBusy = false;
    reply.writeHead(429, { 'retry-after': 0 }).end(JSON.stringify({ error: { code: 'EXPORT_BUSY', message: 'Busy' } }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  expect(await runCli({ url }, ['sql', 'SELECT 1', '--format', 'ndjson'])).toMatchObject({ code: 0, stdout: '{}\n' });
});

it('crawlbook sql --output writes a whole file, or leaves the old one', async () => {
  const folder = mkdtempSync(join(service.config.dataDir, 'out-'));
  const output = join(folder, 'rows.CSV');
  writeFileSync(output, '');
  // The usual umask would narrow this.
  chmodSync(output, 0o664);
  const query = "SELECT toInt32(number) AS n FROM numbers({rows: UInt32}) WHERE {text: String} = 'a=b'";
  const written = await runCli(service, [
    'sql',
    query,
    '--param',
    'rows=100001',
    '--param',
    'text=a=b',
    '--output',
    output,
  ]);
  expect(written).toMatchObject({ code: 0, stdout: '', stderr: expect.stringContaining('bytes of csv') });

  const refused = await runCli(service, ['sql', 'SELECT * FROM nowhere', '--output', output]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/^crawlbook: Unknown table/m) });

  const interrupted = startCli(service, ['sql', SILENT, '--output', output]);
  const failed = await runCli(service, ['sql', HALFWAY, '--output', output]);
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('broke off') });
  await untilRunning(1);
  interrupted.child.kill('SIGINT');
  expect(await interrupted.finished).toMatchObject({ code: 1, stderr: expect.stringContaining('interrupted') });
  await untilRunning(0);

  expect(readdirSync(folder)).toEqual(['rows.CSV']);
  expect([READERS.csv(readFileSync(output)).length, statSync(output).mode & 0o777]).toEqual([100_001, 0o664]);
});

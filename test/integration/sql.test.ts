import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import excel from 'exceljs';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { SQL_FORMATS } from '../../core/contracts/sql.ts';
import { RESTRICTED_LIMITS } from '../../infra/clickhouse/clickhouse.ts';
import { openEmbeddedClickHouse } from '../../infra/clickhouse/embedded.ts';
import { openServerClickHouse } from '../../infra/clickhouse/server.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { ANALYST_VIEWS, SQL_EXAMPLES } from '../../warehouse/analyst/schema.ts';
import { refreshMirrors } from '../../warehouse/write/mirror.ts';
import { runCli } from '../support/cli.ts';
import { draftPackage, publishedPackage } from '../support/packages.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';
import { askBothWays } from '../support/sql-port.ts';
import { inChinese } from '../support/wording.ts';

const service = useService({ config: { sqlPort: 0 } });
const askApi = (query, format) => service.call('POST', '/sql', { query, format });
const ask = (query) => askBothWays(service, query);
const rowsOf = async (query) => (await service.ok('POST', '/sql', { query })).rows;
const recordsOf = async (query) => {
  const { columns, rows } = await service.ok('POST', '/sql', { query });
  return rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, row[index]])));
};

describe('SQL', () => {
  it.each(ANALYST_VIEWS)('reads every column of %s by name', async (view) => {
    const { columns } = await service.ok('POST', '/sql', { query: `SELECT * FROM ${view}` });
    const names = columns.map(({ name }) => name);
    expect(names.filter((name) => !/^[a-z0-9_]+$/.test(name))).toEqual([]);
    // Asking the first way adds a record, which the second way would see.
    const rows = view === 'operation_audit' ? "WHERE action != 'sql.query' ORDER BY ALL" : '';
    expect((await ask(`SELECT ${names.join(', ')} FROM ${view} ${rows}`)).status).toBe(200);
  });

  it('takes a statement as people write it', async () => {
    const reply = await ask("-- mine\nwith t as (select 'a;b' x, count() n from task_run)\nselect * from t; ");
    expect(reply.body).toEqual({
      columns: [
        { name: 'x', type: 'String' },
        { name: 'n', type: 'UInt64' },
      ],
      rows: [['a;b', 0]],
      truncated: false,
    });
  });

  it('says when it cut a result short', async () => {
    const { body } = await askApi('SELECT number FROM numbers(100001) ORDER BY number DESC');
    expect([body.rows.length, body.rows[0], body.truncated]).toEqual([100_000, [100_000], true]);
  });

  it("passes on the engine's complaint", async () => {
    const { status, body } = await ask('SELECT nothing_such FROM task_run');
    expect([status, body.error.message]).toEqual([400, expect.stringContaining('nothing_such')]);
  });

  it.each([
    'DROP TABLE report',
    "INSERT INTO fold_run VALUES (1, 'x')",
    'SELECT 1; SELECT 2',
    'SELECT 1 SETTINGS max_threads = 9',
    'SELECT * FROM system.processes',
    'SELECT 0 IN system.zeros',
    'SELECT * FROM report',
    "SELECT 'x' IN undone_batch",
    'SELECT count() OVER w WINDOW w AS (ORDER BY (SELECT count() FROM report))',
    "SELECT file('SECRET')",
    "SELECT * FROM file('SECRET', LineAsString)",
    "SELECT arrayMap(file, ['SECRET'])",
    "SELECT * APPLY file FROM (SELECT 'SECRET')",
    "SELECT count() OVER w WINDOW w AS (ORDER BY `\\x66ile`('SECRET'))",
    "SELECT * FROM 'SECRET'",
    "SELECT file('SECRET') AS 内容",
    'WITH 表 AS (SELECT * FROM report) SELECT * FROM 表',
    "SELECT 1 INTO OUTFILE 'SECRET.out'",
  ])('refuses %s', async (query) => {
    const secret = join(service.config.dataDir, 'secret.csv');
    writeFileSync(secret, 'hidden words');
    const reply = await ask(query.replace('SECRET', secret));
    expect(reply.status).toBe(400);
    expect(reply.body.error.message).toMatch(/cannot|Only one|not one of|Syntax error/);
    expect(String(reply.bytes)).not.toContain('hidden words');
    expect(existsSync(`${secret}.out`)).toBe(false);
  });

  it('opens no connection', async () => {
    let connections = 0;
    const server = createServer((_, response) => response.end('1')).on('connection', () => (connections += 1));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close());
    const table = `url('http://127.0.0.1:${server.address().port}/', LineAsString)`;
    for (const query of [`SELECT * FROM ${table}`, `SELECT '1' IN ${table}`, `SELECT (SELECT * FROM ${table})`]) {
      expect((await ask(query)).body.error.code).toBe('SQL_REFUSED');
    }
    expect(connections).toBe(0);
  });

  it.each([
    ['DELETE FROM task_run', 'DELETE'],
    ['-- 清理\n/* a /* b */ c */ delete from task_run where 1', 'DELETE'],
    ["UPDATE task_run SET status = 'failed'", 'UPDATE'],
    ['INSERT task_run', 'INSERT'],
    ['TRUNCATE task_run', 'TRUNCATE'],
    ['ALTER TABLE task_run DELETE', 'ALTER'],
    ['CREATE VIEW 我的 AS SELECT 1', 'CREATE'],
    ['SELECT 1; DROP TABLE task_run', 'DROP'],
    ['WITH old AS (SELECT 1) DELETE FROM task_run', 'DELETE'],
  ])('refuses %j as a write', async (query, name) => {
    expect((await ask(query)).body.error).toMatchObject({
      code: 'SQL_REFUSED',
      message: expect.stringContaining(`${name} writes`),
      faults: [{ code: 'SQL_WRITES', values: { name } }],
    });
  });

  it('takes names of any script without quotes, and leaves texts and comments alone', async () => {
    const query = `WITH 每日 AS (SELECT number AS 第1天 FROM numbers(3)) -- it's 注释
      SELECT sum(表.第1天) AS 累计, /* 外 /* 内 */ it's */ '累计 \\' 入库' AS 7日, 'a''累计' AS größe,
        $$累计$$ AS "带 空格", ‘累计’ AS “引号”, (1) delete
      FROM 每日 表 HAVING 累计 > 0 ORDER BY 累计`;
    expect(await recordsOf(query)).toEqual([
      { 累计: 3, '7日': "累计 ' 入库", größe: "a'累计", '带 空格': '累计', 引号: '累计', delete: 1 },
    ]);
  });

  it.each([
    ['SELECT * FROM task_run WHERE', '语句没有写完。'],
    ['SELECT 1 FORM task_run', '“task_run”附近语法有误。'],
    ['SELECT 1 AS n FROM task_run r LIMITS 1', '“LIMITS”附近语法有误。'],
    ['SELECT 1，2', '“，”是全角标点，请改用半角。'],
    ["SELECT 'open", '语法有误'],
    ['SELECT (1', '语法有误'],
    ['SELECT 入库 FROM task_run', '没有名为 入库 的字段。'],
    ['SELECT r.nothing FROM task_run r', '没有名为 r.nothing 的字段。'],
    ['SELECT summ(1)', '没有名为 summ 的函数。'],
    ['SELECT * FROM 运行', '没有名为 运行 的视图。'],
    ['SELECT * FROM report AS 上报', '没有名为 report 的视图。'],
    ['SELECT status, count() FROM task_run', 'GROUP BY'],
    ['SELECT 1 FROM task_run WHERE count() > 1', '聚合函数不能'],
    ["SELECT 'a' + 1", '类型不匹配'],
    ["SELECT toDate('昨天')", '类型不匹配'],
    ['SELECT lower()', '参数个数'],
    ['SELECT intDiv(1, 0)', '除数为 0'],
    ['SHOW GRANTS', '列在“视图”中'],
    ['SELECT hostName() AS 主机', 'hostName 会访问视图之外的内容'],
    ['SELECT 1 AS 累计 SETTINGS max_threads = 9', '不能修改设置'],
  ])('has Chinese for what is wrong with %s', async (query, sentence) => {
    const { body } = await ask(query);
    expect(inChinese(body.error), body.error.message).toContain(sentence);
  });

  it.each([
    ['SELECT 1 AS source, 2 AS url, 3 AS default, 4 AS `入库量`, 5 AS "format"', [[1, 2, 3, 4, 5]]],
    ['SELECT number, number FROM numbers(1)', [[0, 0]]],
    ['SELECT * FROM numbers(1) a JOIN numbers(1) b ON a.number = b.number', [[0, 0]]],
    ['SELECT b.number FROM numbers(1) a LEFT JOIN numbers(5, 1) b ON a.number = b.number', [[null]]],
    ['SELECT sum(number) OVER w FROM numbers(3) WINDOW w AS (ORDER BY number)', [[0], [1], [3]]],
    ['SELECT 1 UNION DISTINCT SELECT 1', [[1]]],
    ['SELECT number * 2 AS n FROM numbers(2) ORDER BY n WITH FILL', [[0], [1], [2]]],
    ["SELECT CASE WHEN 1 IN (1, 2) AND 3 NOT IN (SELECT 4) AND EXISTS (SELECT 1) THEN 'a' END", [['a']]],
    [
      "SELECT CAST('2026-03-10' AS Date) + INTERVAL 1 DAY, 'ab' ILIKE 'A%', coalesce(NULL, 1) BETWEEN 0 AND 2, arrayJoin([7])",
      [['2026-03-11', 1, 1, 7]],
    ],
    [
      "SELECT 9007199254740993, [toUInt64(1)], (toInt64(2), 'a'), toDecimal64(1.5, 2), map('k', toInt64(3))",
      [['9007199254740993', [1], [2, 'a'], 1.5, { k: 3 }]],
    ],
    ["SELECT [toDateTime('2026-03-10 00:30:00')]", [[['2026-03-10T00:30:00.000+08:00']]]],
  ])('runs %s', async (query, rows) => {
    expect((await ask(query)).body.rows).toEqual(rows);
  });

  it('leaves nothing of a failed query in the next answer', async () => {
    expect((await ask('SELECT throwIf(number = 90000) FROM numbers(100000)')).status).toBe(400);
    expect(await rowsOf('SELECT 1')).toEqual([[1]]);
  });

  it('keeps the totals', async () => {
    const { body } = await ask('SELECT number % 2 AS k, count() FROM numbers(5) GROUP BY k WITH TOTALS ORDER BY k');
    expect(body).toMatchObject({
      rows: [
        [0, 3],
        [1, 2],
      ],
      totals: [0, 5],
    });
    const none = await ask('SELECT number AS k, count() FROM numbers(5) WHERE k > 9 GROUP BY k WITH TOTALS');
    expect(none.body).toMatchObject({ rows: [], totals: [0, 0] });
  });

  it('describes every column in both languages, as the manual does', async () => {
    const { views } = await service.get('/sql/schema');
    const described = views.flatMap((view) => [view, ...view.columns]);
    expect(described.filter(({ description }) => !description.en || !description.zh)).toEqual([]);
    const reference = views.map(({ name, description, columns }) => {
      const lines = columns.map(
        (column) =>
          `- \`${column.name}\` (${column.type.replace(/\(3, '.*'\)|\('.*'\)/, '')}): ${column.description.en.replace(/\w+_\w+/g, '`$&`')}\n`,
      );
      return `\n### ${name}\n\n${description.en}.\n\n${lines.join('')}`;
    });
    // `vitest --update` rewrites the reference.
    const [guide] = readFileSync(new URL('../../docs/analysts/sql.md', import.meta.url), 'utf8').split('## Views\n');
    await expect(`${guide}## Views\n${reference.join('')}`).toMatchFileSnapshot('../../docs/analysts/sql.md');
  });
});

describe('formats', () => {
  const TYPED = `SELECT '=篮球' AS text, toDate('2026-03-10') AS day, toDateTime64('2026-03-10 00:30:00.123', 3) AS time,
    true AS flag, 9007199254740993 AS big, CAST(NULL AS Nullable(UInt32)) AS gap, ['a', NULL] AS list`;

  it('gives Arrow its own types', async () => {
    const table = tableFromIPC((await askApi(TYPED, 'arrow')).bytes);
    expect(table.schema.fields.map(({ type }) => String(type))).toEqual([
      'Utf8',
      'Date32<DAY>',
      'Timestamp<MILLISECOND, Asia/Singapore>',
      'Bool',
      'Uint64',
      'Int64',
      'List<Utf8>',
    ]);
    const { list, ...row } = table.get(0).toJSON();
    expect([...list]).toEqual(['a', null]);
    expect(row).toEqual({
      text: '=篮球',
      day: Date.parse('2026-03-10'),
      time: Date.parse('2026-03-10T00:30:00.123+08:00'),
      flag: true,
      big: 9007199254740993n,
      gap: null,
    });
    const empty = tableFromIPC((await askApi('SELECT 1 AS n WHERE 0', 'arrow')).bytes);
    expect([empty.numRows, empty.schema.names]).toEqual([0, ['n']]);
    const long = tableFromIPC((await askApi('SELECT number FROM numbers(20000)', 'arrow')).bytes);
    expect([long.numRows, long.get(19_999).number]).toEqual([20_000, 19_999n]);
  });

  it('writes no formula and rounds nothing in a spreadsheet', async () => {
    expect(String((await askApi(TYPED, 'csv')).bytes)).toContain(
      "'=篮球,2026-03-10,2026-03-10T00:30:00.123+08:00,true,9007199254740993,,",
    );
    const workbook = await new excel.Workbook().xlsx.load((await askApi(TYPED, 'xlsx')).bytes);
    expect(['A2', 'E2'].map((cell) => workbook.worksheets[0].getCell(cell).value)).toEqual([
      '=篮球',
      '9007199254740993',
    ]);
  });

  it('gives a workbook dates on Singapore’s clock, and names the file after the view and the day', async () => {
    const query = `SELECT toDate('2026-03-10') AS day, toDateTime64('2026-03-10 00:30:00.123', 3) AS time,
      toDateTime64('2026-03-10 00:30:00.123456', 6) AS finer, toDate32('1900-01-01') AS early, '2026-03-10' AS text,
      count() FROM task_run`;
    const { bytes, headers } = await askApi(query, 'xlsx');
    const row = (await new excel.Workbook().xlsx.load(bytes)).worksheets[0].getRow(2);
    expect([1, 2, 3, 4, 5].map((column) => [row.getCell(column).value, row.getCell(column).numFmt])).toEqual([
      [new Date('2026-03-10'), 'yyyy-mm-dd'],
      [new Date('2026-03-10T00:30:00.123Z'), 'yyyy-mm-dd hh:mm:ss.000'],
      ['2026-03-10T00:30:00.123456+08:00', undefined],
      ['1900-01-01', undefined],
      ['2026-03-10', undefined],
    ]);
    expect(headers.get('content-disposition')).toContain('task_run-2026-03-10.xlsx');
  });

  it('prints a harmless table, and writes a file', async () => {
    const output = join(service.config.dataDir, 'result.arrow');
    const [printed] = await Promise.all([
      runCli(service, ['sql'], { input: "SELECT concat(char(27), '[2J') AS title, 12 AS n" }),
      runCli(service, ['sql', TYPED, '--output', output]),
    ]);
    expect(printed).toMatchObject({ code: 0, stdout: 'title       n\n---------  --\n\\u001b[2J  12\n' });
    expect(tableFromIPC(readFileSync(output)).get(0).text).toBe('=篮球');
  });
});

describe('saved queries', () => {
  it('are private until shared, and changed only by their owner', async () => {
    const analyst = async (name) => service.as((await service.ok('POST', '/tokens', { name, role: 'analyst' })).token);
    const [owner, other] = [await analyst('first'), await analyst('second')];
    const { saved_query_id } = await owner.ok('POST', '/sql/saved-queries', { name: 'Weekly', query: 'SELECT 1' });
    const path = `/sql/saved-queries/${saved_query_id}`;
    expect([await other.list('/sql/saved-queries'), (await other.call('GET', path)).status]).toEqual([[], 404]);
    await owner.ok('PATCH', path, { is_shared: true });
    expect(await other.list('/sql/saved-queries?keyword=week')).toMatchObject([
      { query: 'SELECT 1', can_change: false },
    ]);
    expect((await other.call('DELETE', path)).status).toBe(403);
    await owner.ok('DELETE', path);
    expect(await owner.list('/sql/saved-queries')).toEqual([]);
  });

  it('keep their chart, and the values that their query takes', async () => {
    const chart = { kind: 'line', y: '入库' };
    const query = 'SELECT {from: Date}, {to: Date}, {ids: Array(UInt8)}';
    const parameters = { from: '2026-03-01', ids: [1, 2] };
    const fields = { name: 'Typed', query, chart, parameters: { ...parameters, unused: 1 } };
    const path = `/sql/saved-queries/${(await service.ok('POST', '/sql/saved-queries', fields)).saved_query_id}`;
    const kept = async (change) => {
      const { parameters, chart } = await service.ok('PATCH', path, change);
      return { parameters, chart };
    };
    expect(await kept({ name: 'Renamed' })).toEqual({ parameters, chart });
    expect((await service.call('PATCH', path, { parameters: { ids: [256] } })).body.error.faults).toMatchObject([
      { code: 'SQL_PARAMETER_MISTYPED', values: { name: 'ids' } },
    ]);
    expect(await kept({ query: 'SELECT {from: Date}, {ids: Date}', chart: null })).toEqual({
      parameters: { from: '2026-03-01' },
      chart: null,
    });
    await service.ok('DELETE', path);
  });
});

describe('the views', () => {
  const DAY = '2026-03-10';
  let pack;

  beforeAll(async () => {
    pack = await publishedPackage(service, { queries: ['dunks', 'threes'] });
    const [first, second] = pack.sources.map((source) => ({
      package_id: pack.id,
      source_type: 'query',
      source_id: source.query_id,
    }));
    const at = service.clock.now();
    const revised = report(first, at, { candidates: candidates(1, 5, 4, at) });
    const voided = report(first, at, { candidates: candidates(20, 2, 4, at) });
    const repeat = report(second, at, { candidates: [...candidates(1, 2, 4, at), ...candidates(30, 1, 1, at)] });
    await send(service, revised, voided, repeat, report(first, at, { status: 'failed', error_code: 'TIMEOUT' }));
    service.clock.set('2026-03-11T03:00:00+08:00');
    await service.sync();
    await send(
      service,
      { ...revised, revision: 2, candidates: candidates(1, 3, 4, at) },
      { ...voided, revision: 2, status: 'voided' },
      report(second, at, { counts: { candidate_count: 10, asset_write_count: 4 } }),
    );
  });

  it('agree with the API after a revision, a void and a counts-only run', async () => {
    const counts = { candidate_count: 16, canonical_count: null, asset_write_count: 9, ingested_count: 7 };
    expect(await service.get(`${pack.path}/metrics?from=${DAY}&to=${DAY}`)).toMatchObject(counts);
    const sums = Object.keys(counts).map((name) => `if(count(v.${name}) = count(), sum(v.${name}), NULL) AS ${name}`);
    for (const view of ['task_run', 'package_15min', 'package_daily', 'source_daily']) {
      expect(await recordsOf(`SELECT ${sums} FROM ${view} AS v WHERE business_day = '${DAY}'`)).toEqual([counts]);
    }
    expect(
      await rowsOf(`SELECT (SELECT count() FROM candidate_video), (SELECT count() FROM download_task),
      (SELECT count() FROM processing_result WHERE stage = 'candidate_saved'), count(), countIf(is_primary) FROM asset_attribution`),
    ).toEqual([[6, 5, 6, 5, 3]]);
  });

  it('show a seal and what changed after it', async () => {
    expect(await rowsOf('SELECT business_day, candidate_count, ingested_count FROM sealed_day')).toEqual([
      [DAY, 10, 7],
    ]);
    expect(
      await rowsOf('SELECT candidate_count_before, candidate_count_after, canonical_count_after FROM day_revision'),
    ).toEqual([[10, 16, null]]);
  });

  it('show the catalog without a sync', async () => {
    const { id, name } = await draftPackage(service);
    await service.context.db.query(sql`INSERT INTO legacy_direction VALUES ('d1', '篮球', ${id})`);
    expect(
      await rowsOf('SELECT direction_name, name FROM direction_map JOIN strategy_package USING (package_id)'),
    ).toEqual([['篮球', name]]);
  });

  it('fill themselves in a fresh warehouse', async () => {
    const { clickhouse } = service.context;
    const mirrors = await clickhouse.query("SHOW TABLES LIKE 'mirror%'");
    const counting = `SELECT ${['strategy_package', 'source', 'sealed_day', 'day_revision', 'direction_map'].map((view) => `(SELECT count() FROM ${view})`)}`;
    for (const { name } of mirrors) await clickhouse.command(`TRUNCATE TABLE ${name}`);
    await refreshMirrors({ ...service.context, clickhouse: { ...clickhouse } });
    expect(await rowsOf(counting)).toEqual([[2, 2, 1, 1, 1]]);
  });

  it.each(SQL_EXAMPLES)('answer the example $example_id', async ({ example_id, query }) => {
    const rows = await rowsOf(query.replace(/today\(\)|yesterday\(\)/g, `toDate('${DAY}')`));
    // Both sources brought something.
    expect(rows.length > 0).toBe(example_id !== 'fruitless-sources');
  });

  it('keep the history of a deleted package and its sources', async () => {
    await service.ok('POST', `${pack.path}/pause`, { confirm: true });
    await service.ok('DELETE', `${pack.path}?confirm=true`);
    expect(
      await rowsOf(`SELECT sum(ingested_count) FROM source_daily AS d JOIN source AS s ON s.source_id = d.source_id
      JOIN strategy_package AS p ON p.package_id = d.package_id WHERE p.deleted_at IS NOT NULL`),
    ).toEqual([[7]]);
  });

  it.each(SQL_EXAMPLES)('leave a deleted package out of $example_id, as the overview does', async ({ query }) => {
    expect(await rowsOf(query.replace(/today\(\)|yesterday\(\)/g, `toDate('${DAY}')`))).toEqual([]);
  });
});

describe('limits', () => {
  const limits = {
    ...RESTRICTED_LIMITS,
    memoryBytes: 64 * 1024 ** 2,
    resultBytes: 1024 ** 2,
    resultRows: 3,
    queries: 1,
  };
  let tight;

  beforeAll(async () => {
    const { clickhouseUrl, dataDir } = service.config;
    tight = clickhouseUrl
      ? openServerClickHouse(clickhouseUrl, { limits })
      : await openEmbeddedClickHouse(join(dataDir, 'clickhouse'), limits);
    Object.assign(service.context.clickhouse, { queryRestricted: tight.queryRestricted, restrictedLimits: limits });
  });
  afterAll(() => tight.close());

  it('stop a runaway query, and turn away one too many', async () => {
    const { clickhouse } = service.context;
    const usual = { queryRestricted: tight.queryRestricted, restrictedLimits: limits };
    onTestFinished(() => void Object.assign(clickhouse, usual));
    Object.assign(clickhouse, {
      queryRestricted: (sql, format, request) => tight.queryRestricted(sql, format, { ...request, seconds: 1 }),
      restrictedLimits: { ...limits, seconds: 1 },
    });
    const replies = await Promise.all(
      [1, 2].map(() => askApi('SELECT sum(sipHash64(number)) FROM numbers(10000000000000)')),
    );
    const messages = Object.fromEntries(replies.map(({ status, body }) => [status, body.error.message]));
    expect(messages).toEqual({
      400: expect.stringContaining('time limit of 1 s'),
      429: expect.stringContaining('waiting'),
    });
  });

  it.each([
    ['SELECT length(groupArray(number)) FROM numbers(100000000)', '64 MB of memory'],
    ["SELECT repeat('x', 900000) FROM numbers(3)", 'over 1 MB'],
  ])('stop %s', async (query, message) => {
    expect((await ask(query)).body.error).toMatchObject({
      code: 'SQL_LIMIT_EXCEEDED',
      message: expect.stringContaining(message),
    });
  });

  // The embedded engine prints a whole answer before any of it can be read, so the engine itself must refuse.
  it.each([
    "SELECT repeat('x', 900000) FROM numbers(3)",
    "SELECT toLowCardinality(materialize(repeat('x', 900000))) FROM numbers(3)",
    'SELECT repeat(char(1 + number), 100000) FROM numbers(3)',
  ])('have the engine refuse before it prints %s', async (query) => {
    const read = vi.spyOn(service.context.clickhouse, 'queryRestricted');
    onTestFinished(() => read.mockRestore());
    for (const format of SQL_FORMATS) {
      const { status, body } = await askApi(query, format);
      expect([status, body.error.message]).toEqual([400, expect.stringContaining('over 1 MB')]);
      expect(read.mock.settledResults.at(-1).value.message).toContain('throwIf');
    }
  });

  it('never truncate silently', async () => {
    const query = 'SELECT number FROM numbers(4)';
    const [csv, xlsx, arrow] = [await askApi(query, 'csv'), await askApi(query, 'xlsx'), await askApi(query, 'arrow')];
    expect(csv.headers.get('x-crawlbook-truncated')).toBe('true');
    expect(String(csv.bytes)).toContain('2\r\nTRUNCATED');
    const chinese = await service.call('POST', '/sql?language=zh', {
      query: 'SELECT * FROM numbers(9)',
      format: 'csv',
    });
    expect(String(chinese.bytes)).toContain('2\r\n结果已截断：只有前 3 行');
    expect((await new excel.Workbook().xlsx.load(xlsx.bytes)).worksheets[0].getCell('A5').value).toContain('TRUNCATED');
    expect(tableFromIPC(arrow.bytes).schema.metadata.get('truncated')).toBe('true');
  });

  it('leave every outcome in the audit log', async () => {
    const entries = await service.context.db.query(
      "SELECT DISTINCT after_value ->> 'outcome' AS outcome FROM operation_audit WHERE action = 'sql.query' ORDER BY 1",
    );
    expect(entries.map(({ outcome }) => outcome)).toEqual(['busy', 'failed', 'refused', 'stopped', 'succeeded']);
  });
});

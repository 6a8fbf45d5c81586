import { beforeAll, describe, expect, it } from 'vitest';
import { sql } from '../../infra/postgres/sql.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import { SYSTEM_TABLES } from '../../warehouse/analyst/system-tables.ts';
import { emptyMirrors, requeueAllMirrors } from '../../warehouse/write/mirror.ts';
import { draftPackage } from '../support/packages.ts';
import { useService } from '../support/service.ts';
import { askBothWays } from '../support/sql-port.ts';
import { inChinese } from '../support/wording.ts';

const service = useService({ config: { sqlPort: 0 } });
const NAME = "o'brien \\ 分析";
let analyst;
let views;
let pack;

const ask = (query, who = analyst) => askBothWays(service, query, who.token);
const answerOf = (query, who = analyst) => who.ok('POST', '/sql', { query });
const rowsOf = async (query, who) => (await answerOf(query, who)).rows;
const errorOf = async (query, who) => (await ask(query, who)).body.error;
async function clientOf(name, role) {
  const { token } = await service.ok('POST', '/tokens', { name, role });
  return { ...service.as(token), token };
}
const commentOf = ({ description }) => `${description.en} / ${description.zh}`;
const viewNamed = (name) => views.find((view) => view.name === name);

beforeAll(async () => {
  analyst = await clientOf(NAME, 'analyst');
  ({ views } = await analyst.get('/sql/schema'));
  pack = await draftPackage(service);
});

describe('discovery', () => {
  it('lists the documented views and their columns, with the comments of the schema', async () => {
    const names = views.map(({ name }) => [name]).sort();
    expect(await rowsOf('SHOW TABLES')).toEqual(names);
    const described = views.map((view) => [view.name, commentOf(view)]);
    expect(await rowsOf('SELECT name, comment FROM system.tables')).toEqual(described);
    expect(await rowsOf('SELECT TABLE_NAME, table_comment FROM INFORMATION_SCHEMA.TABLES')).toEqual(described);
    const columns = views.flatMap((view) =>
      view.columns.map((column, index) => [view.name, column.name, index + 1, commentOf(column)]),
    );
    expect(await rowsOf('SELECT table, name, position, comment FROM system.columns')).toEqual(columns);
    expect(
      await rowsOf('SELECT table_name, column_name, ordinal_position, column_comment FROM information_schema.columns'),
    ).toEqual(columns);
  });

  it('describes a view as a query meets it', async () => {
    const { columns } = await answerOf('SELECT * FROM asset');
    const described = await answerOf('DESC TABLE "crawlbook"."asset"');
    expect(described.columns.map(({ name }) => name).join()).toBe(
      'name,type,default_type,default_expression,comment,codec_expression,ttl_expression',
    );
    expect(described.rows).toEqual(
      columns.map(({ name, type }, index) => [
        name,
        type,
        '',
        '',
        commentOf(viewNamed('asset').columns[index]),
        '',
        '',
      ]),
    );
  });

  it('declares a view without its definition', async () => {
    const [[statement]] = await rowsOf('SHOW CREATE TABLE crawlbook.direction_map');
    expect(statement).toMatch(
      /^CREATE VIEW crawlbook.direction_map\n\(\n {4}`direction_id` String COMMENT 'The legacy/,
    );
    expect(statement).not.toMatch(/SELECT|mirror/);
  });

  it.each([
    ['SHOW DATABASES', [['crawlbook']]],
    ["show databases not like 'c%'", []],
    ['SHOW TABLES FROM "crawlbook" ILIKE \'PACKAGE%\'', [['package_15min'], ['package_daily']]],
    ["SHOW TABLES WHERE engine = 'View' AND name > 's' LIMIT 1", [['schedule_policy']]],
    ["/* mine */ show full tables from `crawlbook` like 'asset'", [['asset', 'View']]],
    ['EXISTS TABLE `SELECT \\`a\\`\nFROM asset`', [[0]]],
    ['SHOW TEMPORARY TABLES', []],
    ["SHOW COLUMNS FROM crawlbook.source LIKE 'account%'", [['account_url', 'Nullable(String)', 'YES', '', null, '']]],
    [
      "SHOW FULL COLUMNS FROM task_run WHERE field = 'run_id'",
      [['run_id', 'String', 'NO', '', null, '', null, 'The run / 运行 ID', '']],
    ],
    ['SHOW CREATE DATABASE crawlbook', [['CREATE DATABASE crawlbook\nENGINE = Atomic']]],
    ['DESCRIBE (SELECT count() AS 次数 FROM crawlbook.task_run)', [['次数', 'UInt64', '', '', '', '', '']]],
    ['DESCRIBE system.one', [['dummy', 'UInt8', '', '', '', '', '']]],
    ['EXISTS TABLE `crawlbook`.`task_run`', [[1]]],
    ['EXISTS report', [[0]]],
    ['EXISTS default.task_run', [[0]]],
    ['EXISTS DATABASE crawlbook', [[1]]],
    ['EXISTS DATABASE default', [[0]]],
    ['USE crawlbook', []],
  ])('answers %s', async (query, rows) => {
    expect((await ask(query)).body.rows).toEqual(rows);
  });

  it('takes names with the database, however a tool qualifies them', async () => {
    for (const query of [
      'SELECT `crawlbook`.`strategy_package`.`name` FROM `crawlbook`.`strategy_package`',
      'SELECT strategy_package.name FROM "crawlbook"."strategy_package"',
      'WITH strategy_package AS (SELECT 1 AS name) SELECT p.name FROM crawlbook.strategy_package p',
    ]) {
      expect(await answerOf(query)).toMatchObject({ columns: [{ name: 'name' }], rows: [[pack.name]] });
    }
    expect(await rowsOf("SELECT 'crawlbook.source', 'system.tables', 'user()'")).toEqual([
      ['crawlbook.source', 'system.tables', 'user()'],
    ]);
  });

  it('tells a client its own name and the one database', async () => {
    const { columns, rows } = await answerOf('SELECT currentUser(), currentDatabase(), displayName(), timezone()');
    expect(columns.map(({ name }) => name).join()).toBe('currentUser(),currentDatabase(),displayName(),timezone()');
    expect(rows).toEqual([[NAME, 'crawlbook', 'crawlbook', 'Asia/Singapore']]);
    expect(await rowsOf('SELECT user, CURRENT_USER, (SELECT database), SCHEMA(), arrayMap(x -> schema, [1])')).toEqual([
      [NAME, NAME, 'crawlbook', 'crawlbook', ['crawlbook']],
    ]);
    expect(await rowsOf("SELECT user FROM (SELECT 'mine' AS user)")).toEqual([['mine']]);
  });
});

describe('the statements that tools send', () => {
  it.each([
    // clickhouse-connect, SQLAlchemy and Superset
    [
      "SELECT name, value, readonly FROM system.settings WHERE name = 'max_execution_time'",
      [['max_execution_time', '30', 0]],
    ],
    [
      "SELECT engine, engine_full FROM system.tables WHERE database = currentDatabase() AND name = 'asset'",
      [['View', '']],
    ],
    ["SELECT name FROM system.functions WHERE name IN ('sum', 'toDate', 'file') ORDER BY name", [['sum'], ['toDate']]],
    // clickhouse-jdbc
    ['SELECT currentUser() AS user, timezone() AS timezone LIMIT 1', [[NAME, 'Asia/Singapore']]],
    [
      `SELECT t.database AS TABLE_SCHEM, t.name, d.engine FROM system.tables t
      JOIN system.databases d ON system.tables.database = system.databases.name
      WHERE t.name LIKE 'asset' AND t.engine IN ('View') AND t.is_temporary = 0`,
      [['crawlbook', 'asset', 'Atomic']],
    ],
    [
      `SELECT database AS TABLE_SCHEM, toInt32(system.columns.position), position(type, 'Nullable(') >= 1 ? 'YES' : 'NO',
        character_octet_length::Nullable(Int32), numeric_precision, system.columns.default_expression
      FROM system.columns WHERE table LIKE 'task_run' AND name LIKE 'revision'`,
      [['crawlbook', 2, 'NO', null, 64, '']],
    ],
    [
      `SELECT system.tables.name, trim(part) FROM system.tables ARRAY JOIN splitByChar(',', primary_key) AS part
      WHERE system.tables.primary_key <> ''`,
      [],
    ],
    [
      `SELECT name, known.c2 FROM system.data_type_families dt
      LEFT JOIN (SELECT * FROM VALUES (('Int8', 3), ('Date', 10))) AS known ON dt.name = known.c1
      WHERE alias_to = '' AND name = 'Date'`,
      [['Date', 10]],
    ],
    // Metabase
    ["SELECT value = '1' FROM system.settings WHERE name = 'cloud_mode'", [[0]]],
    ["SELECT count(*) > 0 FROM system.databases WHERE name = 'crawlbook'", [[1]]],
    // DBeaver
    ['SELECT name FROM system.table_engines', [['View']]],
    [
      "SELECT TABLE_TYPE, total_rows FROM (SELECT engine AS TABLE_TYPE, * FROM system.tables) WHERE name = 'asset'",
      [['View', null]],
    ],
    [
      `SELECT table, sum(bytes), sum(rows), max(modification_time), min(min_date) AS min_date, any(engine) AS engine
      FROM system.parts WHERE database = 'crawlbook' AND active GROUP BY table`,
      [],
    ],
    // clickhouse-go and Grafana
    ["SELECT displayName(), version() > '2', revision() > 0", [['crawlbook', 1, 1]]],
    [
      "SELECT origin, notEmpty(syntax), categories FROM system.functions WHERE name = 'plus'",
      [['System', 1, 'Arithmetic']],
    ],
    [
      "WITH tables AS (SELECT tables.name FROM system.tables) SELECT name FROM tables WHERE name = 'asset'",
      [['asset']],
    ],
  ])('%s', async (query, rows) => {
    expect(await rowsOf(query)).toEqual(rows);
  });
});

describe('nothing else can be discovered', () => {
  it.each(SYSTEM_TABLES)('in %s, of which every column can be named', async (table) => {
    const { columns } = await answerOf(`SELECT * FROM ${table} LIMIT 0`);
    const names = columns.map(({ name }) => name).filter((name) => !/^(description|examples)$/.test(name));
    const text = JSON.stringify(await rowsOf(`SELECT ${names.map((name) => `\`${name}\``)} FROM ${table}`));
    expect(text).not.toMatch(/mirror_|_fact\b|crawlbook_test|operation_audit|FINAL|127\.0\.0\.1/);
    expect(text).not.toContain(service.config.dataDir);
  });

  it('through an error that quotes a row', async () => {
    const query = "SELECT throwIf(name = 'report') FROM system.tables WHERE NOT throwIf(name = 'report') LIMIT 1";
    expect(await rowsOf(query)).toEqual([[0]]);
  });

  it.each([
    ['DESCRIBE report', 'SQL_UNKNOWN_VIEW'],
    ['DESCRIBE (SELECT * FROM crawlbook.report)', 'SQL_UNKNOWN_VIEW'],
    ['SHOW CREATE TABLE report', 'SQL_UNKNOWN_VIEW'],
    ['SHOW COLUMNS FROM report', 'SQL_UNKNOWN_VIEW'],
    ['SELECT * FROM system.users', 'SQL_UNKNOWN_VIEW'],
    ['SELECT * FROM `system.tables`', 'SQL_UNKNOWN_VIEW'],
    ["SELECT 'x' IN crawlbook.undone_batch", 'SQL_UNKNOWN_VIEW'],
    ["SELECT nullIn('x', undone_batch)", 'SQL_UNKNOWN_VIEW'],
    ["SELECT in('x', undone_batch)", 'SQL_UNKNOWN_VIEW'],
    ['SHOW TABLES WHERE name IN (SELECT run_id FROM report)', 'SQL_UNKNOWN_VIEW'],
    ['SHOW TABLES FROM system', 'SQL_DATABASE'],
    ['USE default', 'SQL_DATABASE'],
    ["DESCRIBE file('absent.csv')", 'SQL_OFF_LIMITS'],
    ["SELECT currentUser(COLUMNS('none'))", 'SQL_OFF_LIMITS'],
    ['DESCRIBE task_run SETTINGS describe_include_virtual_columns = 1', 'SQL_SETTINGS'],
    ['SELECT r._database FROM task_run r', 'SQL_OFF_LIMITS'],
    ['SHOW GRANTS', 'SQL_DESCRIBES'],
    ['SHOW PROCESSLIST', 'SQL_DESCRIBES'],
    ['SHOW CREATE USER default', 'SQL_DESCRIBES'],
    ['EXPLAIN SELECT * FROM task_run', 'SQL_NOT_A_SELECT'],
  ])('by %s', async (query, code) => {
    const error = await errorOf(query);
    expect([error.code, error.faults[0].code]).toEqual(['SQL_REFUSED', code]);
  });
});

describe('an error', () => {
  it.each([
    ['SELECT * FROM task_runs', 'task_run'],
    ['SELECT * FROM crawlbook.Sources', 'source'],
    ['DESCRIBE candidate', 'candidate_video'],
    ['SELECT * FROM system.table', 'system.tables'],
    ['SELECT r.run_idd FROM task_run r', 'r.run_id'],
    ['SELECT nam FROM system.tables', 'name'],
    ['SELECT summ(1)', 'sum'],
    ['SELECT * FROM reports', undefined],
    ['SELECT * FROM mirror_audi', undefined],
    ['SELECT * FROM operation_audi', undefined],
    ['SELECT _databas FROM task_run', undefined],
    ['SELECT hostNam()', undefined],
  ])('of %s suggests %s', async (query, name) => {
    const error = await errorOf(query);
    expect(error.message).not.toContain('Maybe');
    expect(/Did you mean (.*)\?$/.exec(error.message)?.[1]).toBe(name);
    expect(/是否想写 (.*)？/.exec(inChinese(error))?.[1]).toBe(name);
  });

  it.each([
    ['SELECT status, count() FROM crawlbook.task_run', "'crawlbook.task_run.status'"],
    ['SELECT nothing FROM system.tables', 'FROM system.tables'],
    ['SELECT name, count() FROM system.columns', 'name'],
    ['SELECT * FROM strategy_package WHERE toInt32(name) = 1', 'as Int32'],
  ])('of %s has nothing of the inside', async (query, words) => {
    const { message } = await errorOf(query);
    expect(message).toContain(words);
    expect(message).not.toMatch(/crawlbook_test|mirror_|__|values\(|while/i);
  });
});

describe('the audit view', () => {
  const FIELDS = 'audit_id, action, actor, package_id, source_id, batch_id, file_sha256, row_number, idempotency_key';
  const CHANGES = `SELECT ${FIELDS}, before_value, after_value, created_at FROM operation_audit
    WHERE action != 'sql.query' ORDER BY audit_id DESC`;
  let engineer;

  async function expectWholeLog() {
    const records = (await service.list('/audit-log')).filter(({ action }) => action !== 'sql.query');
    const { columns, rows } = await answerOf(CHANGES, engineer);
    const valueOf = (name, value) => (name.endsWith('_value') ? JSON.parse(value) : value);
    expect(records.map(({ action }) => action)).toContain('package.create');
    expect(records).toMatchObject(
      rows.map((row) => Object.fromEntries(columns.map(({ name }, index) => [name, valueOf(name, row[index])]))),
    );
  }

  beforeAll(async () => {
    engineer = await clientOf('engineer', 'engineer');
  });

  it('has what the audit log has, the last query included', async () => {
    await expectWholeLog();
    await answerOf('SELECT 42');
    const query =
      "SELECT actor FROM crawlbook.operation_audit WHERE JSONExtractString(after_value, 'query') = 'SELECT 42'";
    expect(await rowsOf(query, engineer)).toEqual([[NAME]]);
  });

  it('is listed only to those who may read it', async () => {
    for (const [who, count] of [
      [engineer, 1],
      [analyst, 0],
    ]) {
      const listed = (await who.get('/sql/schema')).views.filter(({ name }) => name === 'operation_audit');
      expect(listed).toHaveLength(count);
      expect(await rowsOf("SHOW TABLES LIKE '%audit'", who)).toHaveLength(count);
      expect(await rowsOf('EXISTS operation_audit', who)).toEqual([[count]]);
    }
  });

  it.each([
    'SELECT * FROM operation_audit',
    'SELECT * FROM "crawlbook"."operation_audit"',
    "SELECT ('a', 'b') IN `operation_audit`",
    'SELECT * FROM mirror_audit',
    'DESCRIBE operation_audit',
    'SHOW CREATE VIEW operation_audit',
  ])('is refused to an analyst in %s', async (query) => {
    expect((await errorOf(query)).code).toBe('SQL_REFUSED');
  });

  it('is exported to an engineer, and not to an analyst', async () => {
    const request = { query: "SELECT actor FROM operation_audit WHERE action = 'package.create'", format: 'ndjson' };
    expect(String((await engineer.call('POST', '/sql:export', request)).bytes)).toBe('{"actor":"admin-token"}\n');
    expect((await analyst.call('POST', '/sql:export', request)).body.error.faults).toMatchObject([
      { code: 'SQL_FORBIDDEN_VIEW' },
    ]);
    const misspelt = await analyst.call('POST', '/sql:export', { ...request, query: 'SELECT * FROM mirror_audi' });
    expect(misspelt.body.error.message).not.toContain('mirror_audit');
  });

  it('is filled again for a rebuild', async () => {
    await emptyMirrors(service.context);
    await requeueAllMirrors(service.context.db);
    await expectWholeLog();
  });

  it('gains the earlier records in an upgrade', async () => {
    const { db } = service.context;
    await emptyMirrors(service.context);
    const migration = migrationsOf('postgres').find(({ name }) => name.endsWith('_mirror_audit'));
    await db.query(migration.sql.slice(migration.sql.indexOf('INSERT')));
    await expectWholeLog();
  });

  it('loses a record that was erased', async () => {
    await service.context.db.query(sql`DELETE FROM operation_audit WHERE action = 'token.create'`);
    await expectWholeLog();
  });
});

import { describe, expect, it } from 'vitest';
import { printAnalystQuery } from '../../warehouse/analyst/run-query.ts';
import { useService } from '../support/service.ts';

const service = useService();
const ask = (query, parameters) => service.call('POST', '/sql', { query, parameters });
const lastAudited = async () =>
  (await service.list('/audit-log')).find(({ action }) => action === 'sql.query').after_value;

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

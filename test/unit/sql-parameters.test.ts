import { describe, expect, it } from 'vitest';
import { resultNameOf } from '../../core/result-name.ts';
import { placeholdersOf } from '../../core/sql-parameters.ts';
import { readValues, textOfValue } from '../../dashboard/src/lib/sql/parameter-values.ts';

it('finds each parameter once, and none in a string, a name or a comment', () => {
  const query = `SELECT '{a: Date}', "{b: Date}", {from: Date}, { 平台 : Array(String) } -- {c: Date}
    /* /* {d: Date} */ {e: Date} */ WHERE day > {from:Date} AND x = {unfinished: `;
  expect(placeholdersOf(query)).toEqual([
    { name: 'from', type: 'Date' },
    { name: '平台', type: 'Array(String)' },
  ]);
});

describe('what is typed for a parameter', () => {
  const read = (type, value) => readValues([{ name: 'p', type }], { p: value, unused: 1 });

  it.each([
    ['Date', '2026-03-10', '2026-03-10'],
    ['DateTime', '2026-03-10T09:30', '2026-03-10 09:30:00'],
    ['DateTime64(3)', '2026-03-10T09:30:05+00:00', '2026-03-10T09:30:05+00:00'],
    ['UInt8', ' ２５５ ', 255],
    ['UInt64', '18446744073709551615', '18446744073709551615'],
    ['Decimal(38, 20)', '0.12345678901234567891', '0.12345678901234567891'],
    ['Bool', '', false],
    ['Bool', 'true', true],
    ['String', '', ''],
    ['String', ' 007 ', ' 007 '],
    ['Nullable(Float64)', '', null],
    ["Enum('a' = 1, 'b, c' = 2)", 'b, c', 'b, c'],
    ['Array(String)', 'a, b\n\n[Live] 篮球\n', ['a, b', '[Live] 篮球']],
    ['Array(String)', "['a', 'b']", "['a', 'b']"],
    ['Array(Nullable(Int8))', '1，-2\nNULL', [1, -2, null]],
    ['Array(Date)', '', []],
  ])('is sent as a %s: %j', (type, text, value) => {
    expect(read(type, text)).toEqual({ parameters: { p: value }, faults: new Map() });
    expect(read(type, textOfValue(value)).parameters).toEqual({ p: value });
  });

  it.each([
    ['Date', '', { code: 'REQUIRED' }],
    ['Date', '2026-02-30', { code: 'NOT_A_DAY' }],
    ['UInt8', '256', { code: 'TOO_BIG', values: { max: '255' } }],
    ['Int8', '-129', { code: 'TOO_SMALL', values: { min: '-128' } }],
    ['Array(UInt8)', '1\n1.5', { code: 'NOT_WHOLE' }],
    ['Float64', '1,5', { code: 'NOT_A_NUMBER' }],
    ['Bool', 'yes', { code: 'NOT_ONE_OF', values: { allowed: 'true, false' } }],
    ["Enum('a', 'b')", 'c', { code: 'NOT_ONE_OF', values: { allowed: 'a, b' } }],
  ])('is not a %s: %j', (type, text, fault) => {
    expect(read(type, text)).toEqual({ parameters: {}, faults: new Map([['p', fault]]) });
  });
});

it.each([
  [{ query: 'WITH a AS (SELECT 1) SELECT extract(DAY FROM x) /* FROM asset */ FROM a JOIN `task_run`' }, 'task_run'],
  [{ query: 'SELECT 1 AS asset' }, 'query'],
  [{ query: 'SELECT * FROM asset', savedName: '周报' }, '周报'],
])('names the download of %j', (origin, name) => {
  expect(resultNameOf({ ...origin, views: ['asset', 'task_run'], day: '2026-03-10' })).toBe(`${name}-2026-03-10`);
});

import { expect, test } from 'vitest';
import { withoutClauses } from '../../server/sql-port/clauses.ts';
import { waitForTurn } from '../../warehouse/analyst/waiting-line.ts';

test.each([
  ['SELECT 1\n FORMAT Native', 'SELECT 1', 'Native', {}],
  ['select 1 format `CSV` ; -- done', 'select 1', 'CSV', {}],
  ['SELECT 1; \nFORMAT JSON', 'SELECT 1', 'JSON', {}],
  ["SELECT 1 SETTINGS a = 0.5, b='it''s \\t' FORMAT CSV", 'SELECT 1', 'CSV', { a: '0.5', b: "it's \t" }],
  ['SELECT 1 SETTINGS a = 1 FORMAT CSV SETTINGS a = -2', 'SELECT 1', 'CSV', { a: '-2' }],
  ["SELECT 1 SETTINGS f = {'t': 'x', 'u': 'y'}", 'SELECT 1', undefined, { f: expect.any(String) }],
])('the clauses are taken off %j', (sql, query, format, settings) => {
  const statement = withoutClauses(sql);
  expect([statement.query.trim(), statement.format, Object.fromEntries(statement.settings)]).toEqual([
    query,
    format,
    settings,
  ]);
});

test.each([
  "SELECT 'FORMAT CSV'",
  'SELECT 1 -- FORMAT CSV',
  'SELECT a, format b',
  'SELECT a FROM t ORDER BY format DESC',
  'SELECT * FROM (SELECT 1 SETTINGS a = 1)',
  "SELECT name FROM system.settings WHERE name = 'a'",
  'SELECT 1 FROM t WHERE settings = 1',
  'SELECT 1 SETTINGS a = 1 UNION ALL SELECT 2',
  'SHOW SETTINGS',
])('%j ends in no clause', (query) => {
  expect(withoutClauses(query)).toEqual({ query, settings: [] });
});

const stays = () => false;

test('the line refuses one too many and one that waited too long, and gives their places back', async () => {
  const clickhouse = { restrictedLimits: { queries: 2 } };
  const endFirst = await waitForTurn(clickhouse, stays);
  const late = Array.from({ length: 100 }, () => waitForTurn(clickhouse, stays, 0.01).catch(({ message }) => message));
  await expect(waitForTurn(clickhouse, stays)).rejects.toThrow('100 queries are already waiting');
  expect(await Promise.all(late)).toEqual(Array(100).fill(expect.stringContaining('waited 0.01 s')));
  const next = waitForTurn(clickhouse, stays);
  endFirst();
  await expect(next).resolves.toBeTypeOf('function');
});

test('abandoned queries leave the line before their turn, and get none', async () => {
  const clickhouse = { restrictedLimits: { queries: 2 } };
  const endFirst = await waitForTurn(clickhouse, stays);
  const abandoned = (seconds) => waitForTurn(clickhouse, () => true, seconds).catch(({ code }) => code);
  const left = Array.from({ length: 100 }, (_, index) => abandoned(index % 2 ? 3600 : undefined));
  expect(await Promise.all(left)).toEqual(Array(100).fill('SQL_CANCELLED'));
  const [justLeft, next] = [abandoned(), waitForTurn(clickhouse, stays)];
  endFirst();
  expect([await justLeft, await next]).toEqual(['SQL_CANCELLED', expect.any(Function)]);
});

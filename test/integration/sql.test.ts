import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ANALYST_VIEWS } from '../../src/warehouse/analyst/views.ts';
import { useService } from '../support/service.ts';

const service = useService();
const ask = (query) => service.call('POST', '/sql', { query });

describe('SQL', () => {
  it.each(ANALYST_VIEWS)('reads every column of %s by name', async (view) => {
    const { columns } = await service.ok('POST', '/sql', { query: `SELECT * FROM ${view}` });
    const names = columns.map(({ name }) => name);
    expect(names.filter((name) => !/^[a-z0-9_]+$/.test(name))).toEqual([]);
    expect((await ask(`SELECT ${names.join(', ')} FROM ${view}`)).status).toBe(200);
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
    const { body } = await ask('SELECT number FROM numbers(100001) ORDER BY number DESC');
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
    'SELECT * FROM system.tables',
    'SELECT 0 IN system.one',
    'SELECT * FROM report',
    "SELECT file('SECRET')",
    "SELECT * FROM file('SECRET', LineAsString)",
    "SELECT arrayMap(file, ['SECRET'])",
    "SELECT * APPLY file FROM (SELECT 'SECRET')",
    "SELECT count() OVER w WINDOW w AS (ORDER BY `\\x66ile`('SECRET'))",
    "SELECT * FROM 'SECRET'",
    "SELECT 1 INTO OUTFILE 'SECRET.out'",
  ])('refuses %s', async (query) => {
    const secret = join(service.config.dataDir, 'secret.csv');
    writeFileSync(secret, 'hidden words');
    const reply = await ask(query.replace('SECRET', secret));
    expect(reply.status).toBe(400);
    expect(String(reply.bytes)).not.toContain('hidden words');
    expect(existsSync(`${secret}.out`)).toBe(false);
  });
});

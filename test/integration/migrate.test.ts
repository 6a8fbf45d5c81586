import { appendFile, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { runCli } from '../support/cli.ts';
import { ACCOUNT_HEADER, QUERY_HEADER } from '../support/packages.ts';
import { candidates, ndjson, report } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const SETTINGS = 'youtube,normal,7,体育,球类,篮球';
const DIRECTIONS = '\ufeffOld directions\r\nDirection ID;Name;Owner\r\n12;篮球;ops\r\nd2;足球;ops\r\n';
const QUERIES = `direction_id,query_id,entity,${QUERY_HEADER}\n12,1,NBA,dunks,${SETTINGS}\n12,2,,DUNKS,${SETTINGS}\n`;
const ACCOUNTS = `direction_id,account_id,${ACCOUNT_HEADER}\nd2,1,https://www.youtube.com/@fifa,FIFA,${SETTINGS}\n`;

let folder;
const migrate = (...flags) => runCli(service, ['migrate', folder, ...flags]);
const fileOf = (name, text) => ({ name, content_base64: Buffer.from(text).toString('base64') });
const requirePackage = (package_required) => service.call('PATCH', '/migration', { package_required });

function old(direction_id, source_type, source_id, count) {
  const at = service.clock.now().getTime();
  return report({ source_type, source_id }, at, { direction_id, candidates: candidates(0, count, 0, at) });
}

async function fetched(directionId) {
  const { package_id } = await service.get(`/migration/directions/${directionId}`);
  return (await service.get(`/strategy-packages/${package_id}/metrics`)).candidate_count;
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'crawlbook-legacy-'));
  const history = [
    old(12, 'query', 1, 1),
    old('12', 'query', '2', 2),
    old('d2', 'account', '1', 4),
    old('d2', 'query', '9', 8),
  ];
  const files = {
    'directions.csv': DIRECTIONS,
    'queries.csv': QUERIES,
    'accounts.csv': ACCOUNTS,
    'history.ndjson': ndjson(history),
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
});
afterAll(() => rm(folder, { recursive: true }));

it('names bad rows by file and line', async () => {
  const { status, body } = await service.call('POST', '/migration/directions', {
    directions: fileOf('directions.csv', DIRECTIONS),
    queries: fileOf('queries.csv', `${QUERIES}d3,3,,a,${SETTINGS}\n12,1,,b,${SETTINGS}\n12,4,,,${SETTINGS}\n`),
  });
  expect(status).toBe(400);
  expect(body.error.details).toMatchObject([
    { file: 'queries.csv', line: 4, field: 'direction_id' },
    { line: 5, field: 'legacy_id' },
    { line: 6, field: 'query_text' },
  ]);
});

it('makes nothing in a dry run', async () => {
  const { stdout, stderr } = await migrate('--dry-run');
  expect(stdout + stderr).toContain('history.ndjson: 3 reports placed, 1 not placed.');
  expect(await service.list('/strategy-packages')).toEqual([]);
  expect(await service.list('/unassigned-queue')).toEqual([]);
});

it('makes one draft package of each direction, and holds history that it cannot place', async () => {
  const { stdout, stderr } = await migrate();
  expect(stdout + stderr).toContain('Completion: 75% (3 placed, 1 unassigned, 0 dismissed).');
  expect(await service.list('/strategy-packages')).toMatchObject([{ status: 'draft' }, { status: 'draft' }]);
  expect([await fetched('12'), await fetched('d2')]).toEqual([3, 4]);
  const { sources } = await service.get('/migration/directions/12');
  expect(sources).toMatchObject([{ entity: 'NBA' }, { entity: null, source_id: sources[0].source_id }]);
  expect((await requirePackage(true)).status).toBe(409);
  await expect(service.context.db.query("UPDATE legacy_direction SET name = 'x'")).rejects.toThrow('read-only');
});

it('adds only what is new when repeated', async () => {
  await appendFile(join(folder, 'queries.csv'), `d2,9,,goals,${SETTINGS}\n`);
  const { stdout, stderr } = await migrate();
  expect(stdout + stderr).toContain('Queries: 1 new, 0 merged with an equal one, 2 already migrated.');
  expect(stdout).toContain('Completion: 100% (4 placed');
  expect(await service.list('/migration/directions')).toHaveLength(2);
  expect([await fetched('12'), await fetched('d2')]).toEqual([3, 12]);
});

it('refuses reports without a package while the switch is on', async () => {
  expect((await runCli(service, ['migrate', '--require-package'])).stdout).toContain('are refused');
  const stray = old('12', 'query', '1', 1);
  for (const path of ['/worker/reports', '/backfills']) {
    const { status, body } = await service.call('POST', path, ndjson([{ ...stray, package_id: 'p' }, stray]));
    expect([status, body.error?.details]).toMatchObject([400, { line: 2, field: 'package_id' }]);
  }
  await service.context.log.append([{ key: 'k', value: Buffer.from(ndjson([stray])), headers: {} }]);
  await service.sync();
  expect(await service.list('/unassigned-queue')).toMatchObject([{ run_id: stray.run_id }]);
  await requirePackage(false);
  expect((await service.call('POST', '/worker/reports', stray)).status).toBe(202);
  expect((await service.list('/audit-log')).filter(({ action }) => action === 'migration.switch')).toHaveLength(2);
});

import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { sql } from '../../infra/postgres/sql.ts';
import { asLeader } from '../../warehouse/write/fold.ts';
import { emptyLibrary } from '../../warehouse/write/library.ts';
import { useScratch } from '../support/backups.ts';
import { checkExampleCrawler, runExample, setUpExample } from '../support/examples.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';

// Each example starts from an empty library.
const useOwnService = () => useService({ start: new Date().toISOString() });

describe('the Python example', () => {
  const service = useOwnService();
  test('crawls, stores and reports', () => checkExampleCrawler(service, (env) => runExample('crawler.py', env)));

  const scratch = useScratch();
  test("and the manual's job follows what it stored, also through a block and a lost cursor", async () => {
    const [, job] = /```python\n(.*?)```/s.exec(readFileSync('docs/data-engineers/library-changes.md', 'utf8'));
    const printing = `${job}print(json.dumps([key for key, in db.execute("SELECT asset_key FROM video ORDER BY 1")]))`;
    const env = { PATH: process.env.PATH, CRAWLBOOK_URL: service.url, CRAWLBOOK_TOKEN: ADMIN_TOKEN };
    async function follow() {
      await service.sync();
      return JSON.parse((await promisify(execFile)('python3', ['-I', '-c', printing], { cwd: scratch(), env })).stdout);
    }
    const block = (url) => service.ok('POST', '/blocked-videos', { url, reason: 'A claim', confirm: true });

    const keys = (await service.list('/library?sort=asset_key')).map((video) => video.asset_key);
    expect(await follow()).toEqual(keys);
    await block(keys[0]);
    expect(await follow()).toEqual(keys.slice(1));
    await asLeader(service.context, () => block(keys[1]).then(() => emptyLibrary(service.context)));
    expect(await follow()).toEqual(keys.slice(2));
  });
});

function runSpider(env, ...flags) {
  const spider = ['runspider', 'examples/scrapy_spider.py', '-s', 'CRAWLBOOK_LEASE_SECONDS=1', '-L', 'INFO', ...flags];
  const python = { PYTHONPATH: 'test/support/loopback-python', PYTHONDONTWRITEBYTECODE: '1' };
  const options = { env: { PATH: process.env.PATH, ...python, ...env }, timeout: 100_000 };
  return promisify(execFile)(process.env.SCRAPY_PATH || 'scrapy', spider, options);
}

describe('the Scrapy example', () => {
  const service = useOwnService();
  const { lease, removeAllSources } = schedulingOf(service);

  test('crawls, renews, stores and reports, and neither listens nor leaves loopback', async () => {
    async function waitForRenewal() {
      const before = service.clock.now();
      service.clock.advance(100);
      const renewed = sql`SELECT run_id FROM run_lease WHERE lease_expires_at > ${new Date(before.getTime() + 1000)}`;
      await expect.poll(() => service.context.db.query(renewed)).toHaveLength(4);
    }
    let output;
    await checkExampleCrawler(service, async (env) => (output = await runSpider(env)), waitForRenewal);
    // urllib3 binds ::1 for a moment, to learn whether there is IPv6.
    const isExpected = (use) => /^socket\.(bind ::1|(connect|getaddrinfo|gethostbyname) 127\.0\.0\.1)$/.test(use);
    const uses = output.stdout.trim().split('\n');
    expect(uses).toContain('socket.connect 127.0.0.1');
    expect(uses.filter((use) => !isExpected(use))).toEqual([]);
    expect(output.stderr).not.toContain('DeprecationWarning');
  });

  test('hands its task back when it is stopped', async () => {
    await removeAllSources();
    for (const { platform } of await service.list('/platforms'))
      await service.ok('PATCH', `/platforms/${platform}`, { cooldown_until: null });
    const { pack, env } = await setUpExample(service, []);
    await runSpider(env, '-s', 'CLOSESPIDER_PAGECOUNT=1');
    await service.sync();
    expect(await service.list(`${pack.path}/task-runs`)).toMatchObject([{ error_code: 'WORKER_STOPPED' }]);
    expect(await lease()).toMatchObject([{ source_id: pack.sources[0].source_id }]);
  });
});

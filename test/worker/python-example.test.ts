import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { sql } from '../../infra/postgres/sql.ts';
import { checkExampleCrawler, runExample, setUpExample } from '../support/examples.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

// Each example starts from an empty library.
const useOwnService = () => useService({ start: new Date().toISOString() });

describe('the Python example', () => {
  const service = useOwnService();
  test('crawls, stores and reports', () => checkExampleCrawler(service, (env) => runExample('crawler.py', env)));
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

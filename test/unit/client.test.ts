import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createClient, runReportJsonSchema } from '../../client/index.ts';

async function clientOf(answer, { path = '', ...options } = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const url = `http://127.0.0.1:${server.address().port}${path}`;
  return { client: createClient({ url, token: 't', ...options }), requests, stop };
}

describe('the client', () => {
  test.each(['/tools', '/tools/', '/tools/api/v1'])('reaches a server under %s, older or newer', async (path) => {
    const item = { url: 'u', asset_key: null, written_by_source: false, in_library: false };
    const answer = JSON.stringify({ items: [{ ...item, added: 1 }], added: 1 });
    const { client, requests } = await clientOf((response) => response.end(answer), { path });
    expect(await client.check('r', ['u'])).toEqual([
      { ...item, media_ref: null, is_blocked: false, needs_author: false },
    ]);
    expect(requests).toEqual(['/tools/api/v1/worker/assets:check']);
  });

  test.each([
    [503, { 'retry-after': '7' }, { isRetryable: true, retryAfterSeconds: 7 }],
    [429, { 'retry-after': '1.5' }, { isRetryable: true, retryAfterSeconds: 1.5 }],
    [
      429,
      { date: 'Tue, 10 Mar 2026 04:00:00 GMT', 'retry-after': 'Tue, 10 Mar 2026 04:01:00 GMT' },
      { isRetryable: true, retryAfterSeconds: 60 },
    ],
    [200, {}, { isRetryable: true, retryAfterSeconds: null }],
    [301, { location: '/moved' }, { isRetryable: false, message: expect.stringContaining('/moved') }],
    [413, {}, { isRetryable: false }],
  ])("fails on a proxy's %i page, without a second request", async (status, headers, expected) => {
    const { client, requests } = await clientOf((response) => response.writeHead(status, headers).end('<html>'));
    await expect(client.report({})).rejects.toMatchObject({ status, code: 'UNEXPECTED_ANSWER', ...expected });
    expect(requests).toHaveLength(1);
  });

  test("tells an answer that stalls, the caller's abort and a server that is gone apart", async () => {
    const { client, stop } = await clientOf((response) => response.write('{'), { timeoutMs: 50 });
    await expect(client.renew('r')).rejects.toMatchObject({ status: null, code: 'TIMEOUT', isRetryable: true });
    const caller = new AbortController();
    const call = client.renew('r', { signal: caller.signal });
    caller.abort('stopping');
    await expect(call).rejects.toBe('stopping');
    stop();
    const gone = await clientOf((response) => response.destroy());
    await expect(gone.client.renew('r')).rejects.toMatchObject({
      status: null,
      code: 'UNREACHABLE',
      isRetryable: true,
    });
  });

  test('refuses settings that cannot work', () => {
    expect(() => createClient({ url: 'localhost:3000', token: 't' })).toThrow(/url must/);
    expect(() => createClient({ url: 'http://127.0.0.1', token: ' ' })).toThrow(/token must/);
  });
});

describe('the built package', () => {
  const require = createRequire(import.meta.url);

  test('exports the client, which needs no dependency but zod', () => {
    const onlyZod = `export function resolve(name, context, next) {
      if (!/^([.]|crawlbook|zod$)/.test(name)) throw new Error('Loaded ' + name);
      return next(name, context);
    }`;
    const script = `(await import('node:module')).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(onlyZod)}`)});
      const [root, client] = [await import('crawlbook'), await import('crawlbook/client')];
      console.log(root === client, typeof client.createClient);`;
    expect(String(execFileSync(process.execPath, ['--input-type=module', '-e', script]))).toBe('true function\n');
    expect(existsSync(require.resolve('crawlbook/client').replace(/\.js$/, '.d.ts'))).toBe(true);
  });

  test("exports the report's schema, and its own files by their paths", () => {
    expect(require('crawlbook/run-report.schema.json')).toEqual(runReportJsonSchema);
    expect(runReportJsonSchema.required).toEqual([
      'run_id',
      'revision',
      'source_type',
      'source_id',
      'status',
      'started_at',
    ]);
    expect(require('crawlbook/package.json').name).toBe('crawlbook');
    expect(require.resolve('crawlbook/dist/core/ids.js')).toMatch(/dist\/core\/ids\.js$/);
  });
});

test.each(readdirSync('examples').filter((name) => /\.(ts|py)$/.test(name)))(
  'the docs show examples/%s as it is',
  (name) => {
    const page = name.startsWith('scrapy') ? 'scrapy' : 'own-crawler';
    const blocks = [...readFileSync(`docs/crawlers/${page}.md`, 'utf8').matchAll(/^```\w+\n(.*?)^```$/gms)].map(
      ([, code]) => code,
    );
    expect(blocks).toContain(readFileSync(`examples/${name}`, 'utf8'));
  },
);

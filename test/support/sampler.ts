import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import pg from 'pg';
import { pino } from 'pino';
import { afterAll, beforeAll, vi } from 'vitest';
import { newId } from '../../core/ids.ts';
import { startSampler } from '../../sampler/commands/service.ts';
import { inChange } from '../../sampler/tables/tally.ts';
import { queueDueRechecks } from '../../sampler/tables/tasks.ts';
import { createClock } from './clock.ts';

export const SAMPLER_TOKEN = 'test-sampler-token-0123456789';
export const PARTNER_TOKEN = 'test-partner-token-0123456789';

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

/** A loopback server for JSON. `answer` gives `[status, body, headers]`. */
async function serveJson(answer) {
  const server = createServer(async (request, response) => {
    const given = await json(request).catch(() => null);
    if (!given) return response.destroy();
    const [status, body = {}, headers] = await answer(given);
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

const PATHS = ['/', '/news/one', '/guide/two', '/shop/three', '/about', '/blog/four'];

function htmlOf(kind, { hostname, pathname }, isRendered) {
  const number = PATHS.indexOf(pathname);
  const isClientBuilt = kind === 'csr' || (kind === 'partial' && number % 2 === 1);
  const words = Array.from({ length: 120 }, (_, index) => `the sample${number}x${index}`).join(' ');
  const links = PATHS.map((path) => `<a href="${path}">${path}</a>`).join(' ');
  const content = `<nav>${links}</nav><main><h1>Sample page ${number} of ${hostname}</h1><p>${words}</p></main>`;
  const body = isClientBuilt
    ? `<div id="root">${isRendered ? content : ''}</div><script src="/app.js"></script>`
    : content;
  return `<!doctype html><html lang="en"><title>Sample ${number}</title><body>${body}</body></html>`;
}

/**
 * A downloader with made-up sites. A host's first word is its verdict (`csr-1.test`, `ssr.test`, `partial.test`), and
 * any other host does not answer. `kinds` changes a host's; `intercept` may answer in the site's place.
 */
export async function startMockDownloader() {
  const mock = { kinds: new Map(), requests: [], intercept: () => undefined };
  const server = await serveJson(async (request) => {
    const url = new URL(request.url);
    const intercepted = await mock.intercept(url, request.should_render);
    if (intercepted) return intercepted;
    mock.requests.push({ host: url.hostname, path: url.pathname, isRendered: request.should_render });
    const kind = mock.kinds.get(url.hostname) ?? url.hostname.split(/[-.]/)[0];
    if (!['csr', 'partial', 'ssr'].includes(kind)) return [502];
    const reply = (status, content_type, text) => [
      200,
      { status, final_url: url.href, content_type, body_base64: Buffer.from(text).toString('base64') },
    ];
    if (url.pathname === '/robots.txt') return reply(200, 'text/plain', 'User-agent: *\nDisallow: /private\n');
    if (!PATHS.includes(url.pathname)) return reply(404, 'text/plain', 'Not found');
    return reply(200, 'text/html; charset=utf-8', htmlOf(kind, url, request.should_render));
  });
  return Object.assign(mock, server, {
    requestsTo: (host) => mock.requests.filter((request) => request.host === host),
  });
}

/** Keeps the callbacks that it acknowledged. `statusFor` decides which. */
export async function startReceiver() {
  const receiver = { received: [], statusFor: () => 204 };
  const server = await serveJson(async (callback) => {
    const status = await receiver.statusFor(callback);
    if (status < 300) receiver.received.push(callback);
    return [status];
  });
  const verdictsOf = (domain) =>
    receiver.received.filter((each) => each.domain === domain).map(({ verdict }) => verdict);
  return Object.assign(receiver, server, { verdictsOf });
}

/** An empty data folder and, on the servers, an empty database. */
export async function provisionSampler() {
  const { TEST_ADAPTERS, TEST_DATABASE_URL, TEST_PGLITE_CLUSTER } = process.env;
  const dataDir = mkdtempSync(join(tmpdir(), 'crawlbook-test-'));
  const remove = () => rmSync(dataDir, { recursive: true, force: true });
  if (TEST_ADAPTERS !== 'servers') {
    if (TEST_PGLITE_CLUSTER) cpSync(TEST_PGLITE_CLUSTER, join(dataDir, 'sampler/postgres'), { recursive: true });
    return { config: { dataDir }, dispose: remove };
  }
  const name = newId('crawlbook_test');
  const admin = new pg.Pool({ connectionString: TEST_DATABASE_URL });
  await admin.query(`CREATE DATABASE ${name}`);
  return {
    config: { dataDir, databaseUrl: Object.assign(new URL(TEST_DATABASE_URL), { pathname: name }).href },
    dispose: () => admin.query(`DROP DATABASE ${name} WITH (FORCE)`).finally(() => (remove(), admin.end())),
  };
}

/** Paths are those under `/v1`. */
export function samplerClient(url, token) {
  async function call(method, path, body, headers = {}) {
    const reply = await fetch(`${url}/v1${path}`, {
      method,
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: JSON.stringify(body),
    });
    return { status: reply.status, headers: reply.headers, body: JSON.parse((await reply.text()) || 'null') };
  }
  async function ok(method, path, body) {
    const reply = await call(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
  return { call, ok, get: (path) => ok('GET', path) };
}

/** The real sampler on empty storage, a test clock, a mock downloader and a callback receiver, for one test file. */
export function useSampler({ start, config = {} } = {}) {
  const clock = createClock(start);
  const logger = pino({ level: process.env.TEST_LOG_LEVEL ?? 'error' });
  let storage;
  let running;

  const sampler = {
    clock,
    logger,
    as: (token) => samplerClient(sampler.url, token),
    /** Resolves once no task or callback is left. */
    idle: () =>
      until(async () => {
        const { task_count } = await sampler.get('/summary');
        const { pending_count } = await sampler.get('/outbox');
        if (task_count + pending_count > 0)
          throw new Error(`${task_count} tasks and ${pending_count} callbacks are left`);
      }),
    async judge(...domains) {
      await sampler.ok('POST', '/domains', { domains });
      await sampler.idle();
    },
    /** Moves the clock to a domain's next check, and waits for that sampling. */
    async nextCheck(domain) {
      const { next_check_at } = await sampler.get(`/domains/${domain}`);
      clock.set(next_check_at);
      await inChange(sampler.context.db, clock.now(), queueDueRechecks);
      // Any write wakes the task loop.
      await sampler.ok('POST', '/domains', { domains: [] });
      await until(async () => {
        if ((await sampler.get(`/domains/${domain}`)).next_check_at === next_check_at)
          throw new Error('Not sampled yet');
      });
      await sampler.idle();
    },
  };

  beforeAll(async () => {
    storage = await provisionSampler();
    sampler.downloader = await startMockDownloader();
    sampler.receiver = await startReceiver();
    sampler.config = {
      ...{ host: '127.0.0.1', port: 0, adminToken: SAMPLER_TOKEN, partnerToken: PARTNER_TOKEN, concurrency: 4 },
      ...{ downloaderUrl: sampler.downloader.url, callbackUrl: sampler.receiver.url, ...storage.config, ...config },
    };
    running = await startSampler(sampler.config, {}, clock, logger);
    const { stop, ...parts } = running;
    Object.assign(sampler, parts, samplerClient(running.url, SAMPLER_TOKEN));
  });
  afterAll(async () => {
    await running?.stop();
    sampler.downloader?.close();
    sampler.receiver?.close();
    await storage?.dispose();
  });
  return sampler;
}

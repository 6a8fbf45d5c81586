import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { provisionSampler, samplerClient, startMockDownloader, startReceiver, until } from '../support/sampler.ts';

const COMMAND = ['bin/crawlbook.js', 'sampler'];
const never = () => new Promise(() => {});
let storage, downloader, receiver, env, child;

beforeAll(async () => {
  storage = await provisionSampler();
  downloader = await startMockDownloader();
  receiver = await startReceiver();
  env = {
    PORT: '0',
    CRAWLBOOK_DATA_DIR: storage.config.dataDir,
    DATABASE_URL: storage.config.databaseUrl,
    SAMPLER_DOWNLOADER_URL: downloader.url,
    SAMPLER_CALLBACK_URL: receiver.url,
  };
});
afterAll(async () => {
  if (child?.kill('SIGKILL')) await once(child, 'exit');
  downloader.close();
  receiver.close();
  await storage.dispose();
});

async function serve() {
  child = spawn(process.execPath, [...COMMAND, 'serve'], {
    env: { ...env, LOG_LEVEL: 'error' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  let printed = '';
  child.stdout.on('data', (text) => (printed += text));
  await until(() => expect(printed).toMatch(/#token=\S+\n/));
  const [, url, token] = /(http\S+)\/sign-in#token=(\S+)/.exec(printed);
  return { token, ...samplerClient(url, token) };
}

it('loses no domain and no callback to kill -9, and keeps the token that it made', async () => {
  const stuck = new Set();
  downloader.intercept = ({ hostname }, isRendered) =>
    isRendered && hostname === 'csr.test' && stuck.add('judgement') && never();
  receiver.statusFor = () => stuck.add('callback') && never();
  const first = await serve();
  await first.ok('POST', '/domains', { domains: ['csr.test', 'ssr.test'] });
  await until(() => expect(stuck.size).toBe(2));
  child.kill('SIGKILL');
  await once(child, 'exit');

  const requestCount = downloader.requestsTo('ssr.test').length;
  downloader.intercept = () => undefined;
  receiver.statusFor = () => 204;
  const second = await serve();
  await until(() => expect(receiver.received.map(({ verdict }) => verdict).sort()).toEqual(['csr', 'ssr']));
  expect(second.token).toBe(first.token);
  expect(await second.get('/summary')).toMatchObject({ domain_count: 2, task_count: 0 });
  expect(downloader.requestsTo('ssr.test')).toHaveLength(requestCount);

  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

it('judges one domain from the command line', async () => {
  const judge = (...args) => promisify(execFile)(process.execPath, [...COMMAND, 'judge', ...args], { env });
  const [text, json, refusal] = await Promise.all([
    judge('CSR.test'),
    judge('ssr.test', '--json'),
    judge('a.test/path').catch((error) => error),
  ]);
  expect(text.stdout).toMatch(/^csr\.test: csr \(client_built\)[^]*rendered, \d+ tokens: .*Sample page/);
  expect(JSON.parse(json.stdout)).toMatchObject({ domain: 'ssr.test', verdict: 'ssr' });
  expect(refusal).toMatchObject({ code: 1, stderr: expect.stringContaining('"a.test/path" is not a host name') });
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { BARE_ENV, COMMAND } from '../support/cli.ts';
import { createClient } from '../support/client.ts';

const CLI = [process.execPath, ...COMMAND];
const dataDir = mkdtempSync(join(tmpdir(), 'crawlbook-process-'));
afterAll(() => rmSync(dataDir, { recursive: true, force: true }));

function launch(env = {}, [command, ...args] = [...CLI, 'serve']) {
  const child = spawn(command, args, {
    env: { ...BARE_ENV, PORT: '0', CRAWLBOOK_DATA_DIR: dataDir, ...env },
    detached: true,
  });
  const run = { child, stdout: '', stderr: '', hasEnded: false };
  child.stdout.on('data', (text) => (run.stdout += text));
  child.stderr.on('data', (text) => (run.stderr += text));
  const ended = once(child, 'close').then(([code]) => ((run.hasEnded = true), code));
  onTestFinished(() => void (run.hasEnded || process.kill(-child.pid, 'SIGKILL')));

  async function printed(pattern) {
    await vi.waitUntil(() => run.hasEnded || pattern.test(run.stdout), { timeout: 100_000 });
    expect(run.stdout, run.stderr).toMatch(pattern);
    return pattern.exec(run.stdout)[1];
  }
  return Object.assign(run, { ended, printed });
}

const READY = /ready at (\S+)\n/;
const SETUP_TOKEN = /http:\S+\/setup#token=(\S+)\n/;

/** A server of our own that hangs up on everyone. */
async function occupiedPort() {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return server.address().port;
}

test('a bad variable stops it with one line', async () => {
  const run = launch({ PORT: 'eighty' });
  expect(await run.ended).toBe(1);
  expect(run.stderr).toBe('crawlbook: PORT must be a whole number from 0 to 65535.\n');
});

test.each([
  ['DATABASE_URL', 'postgres://ops:hunter2@ADDRESS/x'],
  ['CLICKHOUSE_URL', 'http://ops:hunter2@ADDRESS/x'],
  ['KAFKA_BROKERS', 'ADDRESS'],
])('a server at %s that does not answer is named, without the password', async (name, value) => {
  const run = launch({ [name]: value.replace('ADDRESS', `127.0.0.1:${await occupiedPort()}`) });
  expect(await run.ended).toBe(1);
  expect(run.stderr).toMatch(new RegExp(`^crawlbook: Cannot use \\w+ at ${name}: .+`, 'm'));
  expect(run.stderr).not.toContain('hunter2');
});

test('one process has the folder until it is killed, and only the latest setup link works', async () => {
  const first = launch();
  const staleToken = await first.printed(SETUP_TOKEN);

  const second = launch();
  expect(await second.ended).toBe(1);
  expect(second.stderr).toMatch(/CRAWLBOOK_DATA_DIR.*another crawlbook process/);

  first.child.kill('SIGKILL');
  await first.ended;
  const third = launch({ CRAWLBOOK_ADMIN_TOKEN: 'tiny', LOG_LEVEL: 'debug' });
  const token = await third.printed(SETUP_TOKEN);
  const { call } = createClient(await third.printed(READY));
  const admin = { username: 'admin', password: 'correct horse' };
  expect((await call('POST', '/setup', { ...admin, token: staleToken })).status).toBe(403);
  expect((await call('POST', '/setup', { ...admin, token })).status).toBe(201);
  expect((await call('GET', '/session', undefined, { authorization: 'Bearer tiny' })).status).toBe(200);

  third.child.kill('SIGTERM');
  expect(await third.ended).toBe(0);
  const messages = third.stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).msg);
  expect(messages[0]).toContain('CRAWLBOOK_ADMIN_TOKEN has under 16 characters');
  expect(messages.at(-1)).toBe('Stopped');
  for (const secret of [token, admin.password, 'tiny']) expect(third.stderr).not.toContain(secret);
});

test.each([
  ['serve --demo', 'PORT'],
  ['sampler serve', 'PORT'],
  ['downloader', 'DOWNLOADER_PORT'],
])('%s names a taken port before it starts anything', async (command, variable) => {
  const unused = join(dataDir, 'unused');
  // As a browser, Node would fail to start.
  const env = { [variable]: String(await occupiedPort()), CRAWLBOOK_DATA_DIR: unused, CHROMIUM_PATH: process.execPath };
  const run = launch(env, [...CLI, ...command.split(' ')]);
  expect(await run.ended).toBe(1);
  expect(run.stderr).toMatch(new RegExp(`crawlbook: Cannot listen on .* ${variable}\\).*already in use`));
  expect(existsSync(unused)).toBe(false);
});

test.each([
  ['CRAWLBOOK_WORKER_DIR', ['--worker']],
  ['KAFKA_TLS_CA_FILE', []],
])('an unusable %s is named before the stores are opened', async (variable, flags) => {
  const folder = mkdtempSync(join(dataDir, 'early-'));
  writeFileSync(join(folder, 'file'), '');
  const env = {
    CRAWLBOOK_DATA_DIR: folder,
    CRAWLBOOK_YT_DLP: 'off',
    CRAWLBOOK_MEDIA: 'none',
    CRAWLBOOK_LISTER_YOUTUBE_QUERY: process.execPath,
    KAFKA_BROKERS: `127.0.0.1:${await occupiedPort()}`,
    [variable]: join(folder, 'file', 'below'),
  };
  const run = launch(env, [...CLI, 'serve', '--demo', ...flags]);
  expect(await run.ended).toBe(1);
  expect(run.stderr).toContain(variable);
  expect(existsSync(join(folder, 'postgres'))).toBe(false);
});

test('SIGTERM to npm stops the server cleanly', async () => {
  const run = launch({ npm_config_update_notifier: 'false' }, ['npm', 'exec', '--call', `${CLI.join(' ')} serve`]);
  await run.printed(READY);
  run.child.kill('SIGTERM');
  await run.ended;
  expect(run.stderr).toContain('"msg":"Stopped"');
});

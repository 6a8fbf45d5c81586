import { execFile, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'vitest';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const run = async (...args) => (await promisify(execFile)(...args)).stdout.trim();
const ps = (field, pid) => run('ps', ['-ww', '-o', `${field}=`, '-p', String(pid)]).catch(() => '');

/**
 * A Postgres, a Kafka and a ClickHouse that no other test uses, named as `/readyz` names them.
 * Each can `stop` (without warning), `start` again on its port and data, and take a `signal`.
 */
export async function startOwnServers() {
  const folder = mkdtempSync(join(tmpdir(), 'crawlbook-outages-'));
  // Postgres may run as another user.
  chmodSync(folder, 0o755);
  const servers = (command) =>
    run(pathOf('../../../.ci/servers'), [command], { env: { ...process.env, TMPDIR: folder } });
  const clickhouse = clickHouseIn(join(folder, 'clickhouse'));
  async function dispose() {
    await Promise.all([servers('stop'), clickhouse.stop()]);
    rmSync(folder, { recursive: true, force: true });
  }

  const failure = (await Promise.allSettled([servers('start'), clickhouse.start()])).find(({ reason }) => reason);
  if (failure) await dispose().then(() => Promise.reject(failure.reason));
  const state = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('crawlbook-servers')),
  );
  const variables = await servers('env');
  const variable = (name) => new RegExp(`${name}=(.*)`).exec(variables)[1];
  return {
    config: {
      dataDir: join(folder, 'data'),
      databaseUrl: variable('TEST_DATABASE_URL'),
      clickhouseUrl: `${clickhouse.url}/default`,
      kafkaBrokers: [variable('TEST_KAFKA_BROKERS')],
    },
    stores: { postgres: postgresIn(state), log: await kafkaIn(state), clickhouse },
    dispose,
  };
}

function postgresIn(state) {
  const firstLineOf = (file) => readFileSync(join(state, 'postgres', file), 'utf8').split('\n')[0];
  const program = join(dirname(firstLineOf('postmaster.opts').split(' "')[0]), 'pg_ctl');
  const [command, ...words] = process.getuid() === 0 ? ['runuser', '-u', 'postgres', '--', program] : [program];
  const control = (...args) => run(command, [...words, ...args, '--pgdata', 'postgres', '--silent'], { cwd: state });
  return {
    stop: () => control('stop', '--mode', 'immediate'),
    // Unlike `start`, this remembers the port.
    start: () => control('restart', '--log', 'postgres/server.log'),
    async signal(name) {
      const postmaster = firstLineOf('postmaster.pid');
      process.kill(Number(postmaster), name);
      for (const child of (await run('pgrep', ['-P', postmaster])).split('\n')) process.kill(Number(child), name);
    },
  };
}

async function kafkaIn(state) {
  const pidFile = join(state, 'kafka.pid');
  const pid = () => Number(readFileSync(pidFile, 'utf8'));
  const [java, ...args] = (await ps('args', pid())).split(' ');
  return {
    async stop() {
      process.kill(pid(), 'SIGKILL');
      await expect.poll(() => ps('stat', pid()), { timeout: 30_000 }).toMatch(/^(Z|$)/);
    },
    async start() {
      // Otherwise the broker waits nine seconds for its former self to be missed.
      appendFileSync(
        join(state, 'kafka.properties'),
        'broker.session.timeout.ms=2000\nbroker.heartbeat.interval.ms=250\n',
      );
      writeFileSync(pidFile, String(spawn(java, args, { stdio: 'ignore' }).pid));
    },
    signal: async (name) => void process.kill(pid(), name),
  };
}

function clickHouseIn(folder) {
  let child, ended;
  const server = {
    url: undefined,
    async start() {
      const port = server.url ? new URL(server.url).port : '0';
      child = fork(pathOf('clickhouse-process.js'), [folder, port], { execArgv: ['--import', 'tsx'] });
      ended = once(child, 'exit');
      [server.url] = await Promise.race([once(child, 'message'), ended.then(() => [])]);
      if (!server.url) throw new Error('ClickHouse did not start');
    },
    stop: () => (child.kill('SIGKILL'), ended),
    signal: async (name) => void child.kill(name),
  };
  return server;
}

import { execFile, spawn } from 'node:child_process';
import { appendFileSync, chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { onClickHouse } from '../adapters.ts';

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
  async function dispose() {
    await servers('stop');
    rmSync(folder, { recursive: true, force: true });
  }

  await servers('start').catch((error) => dispose().then(() => Promise.reject(error)));
  const state = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('crawlbook-servers')),
  );
  const variables = await servers('env');
  const variable = (name) => new RegExp(`${name}=(.*)`).exec(variables)[1];
  await onClickHouse(variable('TEST_CLICKHOUSE_URL'), 'CREATE DATABASE crawlbook');
  return {
    config: {
      dataDir: join(folder, 'data'),
      databaseUrl: variable('TEST_DATABASE_URL'),
      clickhouseUrl: `${variable('TEST_CLICKHOUSE_URL')}/crawlbook`,
      kafkaBrokers: [variable('TEST_KAFKA_BROKERS')],
    },
    stores: {
      postgres: postgresIn(state),
      log: await kafkaIn(state),
      clickhouse: await processIn(state, 'clickhouse'),
    },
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
      // While it is stopped, no child comes or goes.
      process.kill(Number(postmaster), 'SIGSTOP');
      for (const child of (await run('pgrep', ['-P', postmaster])).split('\n')) process.kill(Number(child), name);
      process.kill(Number(postmaster), name);
    },
  };
}

async function processIn(state, name, beforeRestart = () => {}) {
  const pidFile = join(state, `${name}.pid`);
  const pid = () => Number(readFileSync(pidFile, 'utf8'));
  const [program, ...args] = (await ps('args', pid())).split(' ');
  return {
    async stop() {
      process.kill(pid(), 'SIGKILL');
      await expect.poll(() => ps('stat', pid()), { timeout: 30_000 }).toMatch(/^(Z|$)/);
    },
    async start() {
      beforeRestart();
      writeFileSync(pidFile, String(spawn(program, args, { stdio: 'ignore' }).pid));
    },
    signal: async (signal) => void process.kill(pid(), signal),
  };
}

const kafkaIn = (state) =>
  processIn(state, 'kafka', () =>
    // Otherwise the broker waits nine seconds for its former self to be missed.
    appendFileSync(
      join(state, 'kafka.properties'),
      'broker.session.timeout.ms=2000\nbroker.heartbeat.interval.ms=250\n',
    ),
  );

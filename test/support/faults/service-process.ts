import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { BARE_ENV } from '../cli.ts';
import { ADMIN_TOKEN, createClient } from '../client.ts';
import { createClock } from '../clock.ts';
import { V8_FLAGS } from '../v8-flags.ts';

const CHILD = fileURLToPath(new URL('child.js', import.meta.url));
// The build starts seconds sooner than the source, but only `npm test` makes sure that it is current.
const isBuilt = process.env.npm_lifecycle_event === 'test';

/**
 * The real service in a process of its own, not yet started, with an admin's client among its members.
 * `config` (as `provisionStorage()` gives it) wins over what `env` says. `wrapper` is a command to run Node under.
 */
export function serviceProcess({ config = {}, env = {}, start, wrapper = [] }) {
  const clock = createClock(start);
  let child;

  function client() {
    if (!service.url) throw new Error('The service is not running');
    return createClient(service.url, ADMIN_TOKEN);
  }

  async function tell(message) {
    const answer = once(child, 'message');
    // With a callback, a process that has ended is no error.
    child.send(message, () => {});
    return Promise.race([answer.then(([{ rows }]) => rows), service.ended]);
  }

  function signal(name) {
    child?.kill(name);
    return service.ended;
  }

  const service = {
    /** Null while it is not serving. */
    url: null,
    pid: undefined,
    /** What the latest process has logged. */
    stderr: '',
    /** Resolves to the latest process's `{ code, signal }`. */
    ended: undefined,
    now: clock.now,
    ...Object.fromEntries(
      ['call', 'ok', 'list', 'get', 'sync'].map((name) => [name, async (...args) => client()[name](...args)]),
    ),

    /** Says whether it came to serve, rather than ended. `killAt` needs STATEMENT_LOG: see kill-switch.js. */
    async launch({ killAt } = {}) {
      const overrides = { host: '127.0.0.1', port: 0, adminToken: ADMIN_TOKEN, ...config };
      const options = JSON.stringify({ isBuilt, overrides, now: clock.now().getTime(), killAt });
      const [command, ...args] = [
        ...wrapper,
        process.execPath,
        ...V8_FLAGS,
        ...(isBuilt ? [] : ['--import', 'tsx']),
        CHILD,
        options,
      ];
      child = spawn(command, args, {
        env: { ...BARE_ENV, TZ: process.env.TZ, LOG_LEVEL: process.env.TEST_LOG_LEVEL ?? 'warn', ...env },
        stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      });
      Object.assign(service, { pid: child.pid, stderr: '' });
      child.stderr.on('data', (text) => {
        service.stderr += text;
        if (process.env.TEST_LOG_LEVEL) process.stderr.write(text);
      });
      service.ended = once(child, 'close').then(([code, signal]) => {
        service.url = null;
        return { code, signal };
      });
      const [ready] = await Promise.race([once(child, 'message'), service.ended.then(() => [])]);
      service.url = ready?.url ?? null;
      return service.url !== null;
    },
    async start() {
      if (!(await service.launch())) throw new Error(`The service did not start:\n${service.stderr}`);
    },
    kill: () => signal('SIGKILL'),
    stop: () => signal('SIGTERM'),
    async restart() {
      await service.kill();
      await service.start();
    },
    /** The clock stands still between calls, and keeps its time over a restart. */
    async setClock(time) {
      clock.set(time);
      if (service.url) await tell({ setClock: clock.now().getTime() });
    },
    /** Runs a statement on the service's own Postgres. Gives the rows, the error's `{ code }`, or how the process ended. */
    query: (query) => tell({ query }),
    /** Runs a statement on its warehouse. Gives nothing, or how the process ended. */
    command: (command) => tell({ command }),
    /** Runs a statement on its warehouse, whose writes all fail from then on. Gives how the process ended. */
    failWritesOf: (failingStatement) => tell({ failingStatement }),
    killAt: (killAt) => tell({ killAt }),
  };
  return service;
}

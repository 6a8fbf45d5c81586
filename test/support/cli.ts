import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { ADMIN_TOKEN } from './client.ts';
import { V8_FLAGS } from './v8-flags.ts';

const pathOf = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));
// The build starts seconds sooner than the source, but only `npm test` makes sure that it is current.
export const COMMAND = process.env.npm_lifecycle_event?.startsWith('test')
  ? [...V8_FLAGS, pathOf('bin/crawlbook.js')]
  : [...V8_FLAGS, '--import', 'tsx', pathOf('server/commands/main.ts')];

/** For a process that must see none of the machine's settings. Node's cache of compiled code shortens its start. */
export const BARE_ENV = { PATH: process.env.PATH, NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE };

/** Starts a command against the test's service. `finished` gives its exit code and what it printed. */
export function startCli(service, args, { env = {}, input = '' } = {}) {
  const child = spawn(process.execPath, [...COMMAND, ...args], {
    env: { ...process.env, CRAWLBOOK_URL: service.url, CRAWLBOOK_TOKEN: ADMIN_TOKEN, ...env },
  });
  child.stdin.end(input);
  const finished = Promise.all([buffer(child.stdout), text(child.stderr), once(child, 'exit')]).then(
    ([bytes, stderr, [code]]) => ({ code, bytes, stdout: bytes.toString(), stderr }),
  );
  return { child, finished };
}

export const runCli = (service, args, options) => startCli(service, args, options).finished;

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { ADMIN_TOKEN } from './service.ts';

const MAIN = fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url));

/** Starts a command against the test's service. `finished` gives its exit code and what it printed. */
export function startCli(service, args, { env = {}, input = '' } = {}) {
  const child = spawn(process.execPath, ['--import', 'tsx', MAIN, ...args], {
    env: { ...process.env, CRAWLBOOK_URL: service.url, CRAWLBOOK_TOKEN: ADMIN_TOKEN, ...env },
  });
  child.stdin.end(input);
  const finished = Promise.all([buffer(child.stdout), text(child.stderr), once(child, 'exit')]).then(
    ([bytes, stderr, [code]]) => ({ code, bytes, stdout: bytes.toString(), stderr }),
  );
  return { child, finished };
}

export const runCli = (service, args, options) => startCli(service, args, options).finished;

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { FUZZ_SCALE, SEED } from './settings.ts';

const HOOKS = fileURLToPath(new URL('hooks.py', import.meta.url));
const CHECKS = 'not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance';
// Coverage tries every boundary of every field, which takes minutes.
const PHASES = FUZZ_SCALE > 1 ? 'coverage,fuzzing' : 'fuzzing';

export const TIME_LIMIT_MS = 300_000 * FUZZ_SCALE;

/** Runs Schemathesis on every operation of `document` but `except`. `known` is described in hooks.py. */
export async function runSchemathesis({ url, token, document, known, except = [] }) {
  // It keeps caches in the folder where it runs.
  const cwd = mkdtempSync(join(tmpdir(), 'crawlbook-test-'));
  writeFileSync(join(cwd, 'openapi.json'), JSON.stringify(document));
  const child = spawn(
    process.env.SCHEMATHESIS_PATH ?? 'schemathesis',
    [
      ...['run', 'openapi.json', '--url', url, '--header', `Authorization: Bearer ${token}`],
      ...['--checks', CHECKS, '--phases', PHASES, '--mode', FUZZ_SCALE > 1 ? 'all' : 'positive'],
      ...['--seed', String(SEED), '--max-examples', String(3 * FUZZ_SCALE), '--generation-database', 'none'],
      ...['--generation-with-security-parameters', 'false', '--max-redirects', '0', '--request-timeout', '60'],
      ...['--no-shrink', '--continue-on-failure', '--suppress-health-check', 'all', '--warnings', 'off', '--no-color'],
      ...except.flatMap((name) => ['--exclude-name', name]),
    ],
    {
      cwd,
      // Without the machine's proxy settings, so that every request stays on loopback.
      env: {
        PATH: process.env.PATH,
        PYTHONHASHSEED: '0',
        SCHEMATHESIS_HOOKS: HOOKS,
        KNOWN_VALUES: JSON.stringify(known),
        TEST_SEED: String(SEED),
      },
      timeout: TIME_LIMIT_MS,
    },
  );
  try {
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { code, output: stdout + stderr };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** The operations of `document` that `server` has not yet answered with a success. The set shrinks as it does. */
export function watchUnreached(server, document) {
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const patterns = operations.map((name) => [name, new RegExp(`^${name.replace(/{\w+}/g, '[^/]+')}(\\?|$)`)]);
  const unreached = new Set(operations);
  server.on('request', ({ method, url }, response) =>
    response.on('finish', () => {
      if (response.statusCode >= 300) return;
      for (const [name, pattern] of patterns) if (pattern.test(`${method} ${url}`)) unreached.delete(name);
    }),
  );
  return { unreached, total: operations.length };
}

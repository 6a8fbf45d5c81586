import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { FUZZ_SCALE, SEED } from './settings.ts';

const HOOKS = fileURLToPath(new URL('hooks.py', import.meta.url));
const CHECKS = 'not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance';
// Trying every boundary of every field, and what the document forbids, takes minutes.
const DEPTH =
  FUZZ_SCALE >= 10 ? ['--phases', 'coverage,fuzzing', '--mode', 'all'] : ['--phases', 'fuzzing', '--mode', 'positive'];

// Preparing an operation costs more than its requests, so the short run takes only every so many.
const SHORT_RUN_STRIDE = 5;

export const TIME_LIMIT_MS = 300_000 * FUZZ_SCALE;

async function runSchemathesis({ url, token, document, known, operations }) {
  // It keeps caches in the folder where it runs.
  const cwd = mkdtempSync(join(tmpdir(), 'crawlbook-test-'));
  writeFileSync(join(cwd, 'openapi.json'), JSON.stringify(document));
  const child = spawn(
    process.env.SCHEMATHESIS_PATH ?? 'schemathesis',
    [
      ...['run', 'openapi.json', '--url', url, '--header', `Authorization: Bearer ${token}`],
      ...['--checks', CHECKS, ...DEPTH],
      ...['--seed', String(SEED), '--max-examples', String(3 * FUZZ_SCALE), '--generation-database', 'none'],
      ...['--generation-with-security-parameters', 'false', '--max-redirects', '0', '--request-timeout', '60'],
      ...['--no-shrink', '--continue-on-failure', '--suppress-health-check', 'all', '--warnings', 'off', '--no-color'],
      ...operations.flatMap((name) => ['--include-name', name]),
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

/** The operations that `server` has not yet answered with a success. The set shrinks as it does. */
function watchUnreached(server, operations) {
  const patterns = operations.map((name) => [name, new RegExp(`^${name.replace(/{\w+}/g, '[^/]+')}(\\?|$)`)]);
  const unreached = new Set(operations);
  server.on('request', ({ method, url }, response) =>
    response.on('finish', () => {
      if (response.statusCode >= 300) return;
      for (const [name, pattern] of patterns) if (pattern.test(`${method} ${url}`)) unreached.delete(name);
    }),
  );
  return unreached;
}

/** Fails on a server error or an answer that the document rules out. `known` is described in hooks.py. */
export async function expectConformance({ url, app }, { token, document, known, except = [] }) {
  const operations = Object.entries(document.paths)
    .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`))
    .filter((name) => !except.includes(name))
    .filter((_, index) => FUZZ_SCALE > 1 || (index + SEED) % SHORT_RUN_STRIDE === 0);
  const unreached = watchUnreached(app.server, operations);
  const { code, output } = await runSchemathesis({ url, token, document, known, operations });
  if (FUZZ_SCALE > 1) console.log(`${output}\nNever answered with a success:\n${[...unreached].join('\n')}`);
  expect(code, output).toBe(0);
  expect(unreached.size, `Too few got through:\n${[...unreached].join('\n')}`).toBeLessThan(operations.length / 2);
}

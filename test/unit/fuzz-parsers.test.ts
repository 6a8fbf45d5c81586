import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inputsLike } from '../support/fuzz/inputs.ts';
import { PARSERS, tryInput } from '../support/fuzz/parsers.ts';
import { FUZZ_SCALE, SEED } from '../support/fuzz/settings.ts';

const LONG_INPUTS = fileURLToPath(new URL('../support/fuzz/try-long-inputs.ts', import.meta.url));
const HUNG_AFTER_MS = 120_000;
const timeout = 300_000 * FUZZ_SCALE;

test.for(Object.keys(PARSERS))('%s: any input is read, or refused as documented', { timeout }, async (name) => {
  const parser = PARSERS[name];
  // A sample that is refused would leave most of the parser untried.
  for (const sample of parser.samples) await parser.parse(Buffer.from(sample));
  await fc.assert(
    fc.asyncProperty(inputsLike(parser.samples), (bytes) => tryInput(parser, bytes)),
    { seed: SEED, numRuns: (parser.isSlow ? 30 : 150) * FUZZ_SCALE, endOnFailure: true },
  );
});

test('no parser hangs on a long, repetitive input', { timeout }, async () => {
  const child = spawn(process.execPath, ['--import', 'tsx', LONG_INPUTS]);
  const watchdog = setTimeout(() => child.kill('SIGKILL'), HUNG_AFTER_MS);
  const tried = [];
  createInterface({ input: child.stdout }).on('line', (line) => (tried.push(line), watchdog.refresh()));
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  clearTimeout(watchdog);

  expect(code, `${tried.at(-1)}\n${stderr}`).toBe(0);
  expect(tried.length).toBeGreaterThan(Object.keys(PARSERS).length);
});

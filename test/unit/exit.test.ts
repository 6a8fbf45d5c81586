import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

const MODULE = new URL('../../infra/exit.ts', import.meta.url).href;
const HANG = "process.on('exit', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));";

function endOf(script) {
  const program = `import { exitWithoutClosing } from '${MODULE}'; ${script}`;
  const { status, signal } = spawnSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', program], {
    timeout: 60_000,
    killSignal: 'SIGABRT',
  });
  return status ?? signal;
}

test('a process exits with 1, and is killed if that hangs', () => {
  expect(endOf('exitWithoutClosing(30);')).toBe(1);
  expect(endOf(`${HANG} exitWithoutClosing(1);`)).toBe('SIGKILL');
});

import { once } from 'node:events';
import { setImmediate as tick } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { paceAppends } from '../../infra/log/append-pacing.ts';

const MEGABYTE = 1024 * 1024;
const isHeld = (append) => Promise.race([append.then(() => false), tick(true)]);

test.for([
  ['its readers catch up', (wait) => wait.resolve()],
  ['they cannot be asked', (wait) => wait.reject()],
  ['ten seconds pass', () => vi.advanceTimersByTime(10_000)],
])('a writer that is 80 MB ahead waits until %s', async ([, end]) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const waits = [];
  const { afterAppending } = paceAppends(() => new Promise((resolve, reject) => waits.push({ resolve, reject })));
  expect(await isHeld(afterAppending(40 * MEGABYTE))).toBe(false);
  expect(await isHeld(afterAppending(39 * MEGABYTE))).toBe(false);
  const append = afterAppending(MEGABYTE);
  expect(await isHeld(append)).toBe(true);
  end(waits[0]);
  expect(await isHeld(append)).toBe(false);
});

test('no wait outlives a stop', async () => {
  let hasEnded = false;
  const pacing = paceAppends((signal) =>
    once(signal, 'abort')
      .then(tick)
      .then(() => (hasEnded = true)),
  );
  await pacing.afterAppending(40 * MEGABYTE);
  await pacing.stop();
  expect(hasEnded).toBe(true);
});

import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createPace } from '../../infra/log/pace.ts';

const SMALL = [{ value: Buffer.alloc(10_000) }];
const LARGE = [{ value: Buffer.alloc(300_000) }];
let pace, stopping;

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  pace = createPace();
  stopping = new AbortController();
});
afterEach(() => vi.useRealTimers());

/** The milliseconds of rest after each batch, by the fake clock. */
async function restsAfter(batches, meanwhile = () => undefined) {
  const rests = [];
  for (const batch of batches) {
    const start = performance.now();
    const rest = pace.rest(batch, stopping.signal).then(() => performance.now() - start);
    await vi.advanceTimersByTimeAsync(0);
    meanwhile();
    await vi.runAllTimersAsync();
    rests.push(await rest);
  }
  return rests;
}

test('a trickle is read every 2.5 seconds, after a few batches without rest', async () => {
  expect(await restsAfter([SMALL, SMALL, SMALL, SMALL, SMALL, []])).toEqual([0, 0, 0, 2500, 2500, 0]);
});

test('reports that come seldom never wait', async () => {
  for (let report = 0; report < 10; report++) {
    expect(await restsAfter([SMALL])).toEqual([0]);
    vi.advanceTimersByTime(2500);
  }
});

test('the small batches of a heavy load bring no rest', async () => {
  expect(await restsAfter([SMALL, SMALL, SMALL, LARGE, SMALL, SMALL, LARGE])).toEqual([0, 0, 0, 0, 0, 0, 0]);
});

test.each([
  ['a small batch that ends during a rest joins it', SMALL, [2500, 2500, 2500], 2500],
  ['a large batch that ends during a rest ends it', LARGE, [400, 400, 800], 0],
])('with several brokers, %s', async (_, second, expectedEnds, nextRest) => {
  await restsAfter([SMALL, SMALL, SMALL]);
  const start = performance.now();
  const ends = [];
  for (const batch of [SMALL, second, SMALL]) {
    ends.push(pace.rest(batch, stopping.signal).then(() => performance.now() - start));
    await vi.advanceTimersByTimeAsync(400);
  }
  await vi.runAllTimersAsync();
  expect(await Promise.all(ends)).toEqual(expectedEnds);
  expect(await restsAfter([SMALL])).toEqual([nextRest]);
});

test.each([
  ['a caller that waits for the reader', () => pace.hurry()],
  ['stopping', () => stopping.abort()],
])('%s ends a rest', async (_, end) => {
  await restsAfter([SMALL, SMALL, SMALL]);
  expect(await restsAfter([SMALL, SMALL], end)).toEqual([0, 0]);
});

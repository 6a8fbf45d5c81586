import { setImmediate } from 'node:timers/promises';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { DownloaderDelay } from '../../sampler/downloader-client.ts';
import { Pacing } from '../../sampler/pacing.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

const busy = () => new DownloaderDelay('Busy', 'rate_limit', 0, true);
const rateLimited = () => new DownloaderDelay('Rate limited', 'rate_limit');

/** Pacing before a downloader that answers only when the test says so. */
function pace(limits = {}, maxHeldBytes = undefined) {
  const open = [];
  const downloader = (url) => new Promise((resolve, reject) => open.push({ url, resolve, reject }));
  const pacing = new Pacing(downloader, limits, maxHeldBytes);
  const judgements = [];
  const settle = async () => {
    for (let turn = 0; turn < 200; turn++) await setImmediate();
  };
  return {
    open,
    judgements,
    /** Starts judgements while there is room, and says how many run. */
    fill() {
      while (pacing.hasRoom) {
        const url = `https://site-${judgements.length}.test/`;
        const ask = (render) => (shouldRender) => void render(url, shouldRender).catch(() => undefined);
        void pacing.run((render) => new Promise((end) => judgements.push({ ask: ask(render), end })));
      }
      return judgements.length;
    },
    async ask(shouldRender, who = judgements) {
      for (const { ask } of who) ask(shouldRender);
      await settle();
    },
    /** Answers all that is open, with an error or a body of so many bytes. */
    async answer(outcome = 0) {
      for (const { resolve, reject } of open.splice(0)) {
        if (outcome instanceof Error) reject(outcome);
        else resolve({ body: new Uint8Array(outcome) });
      }
      await settle();
    },
    settle,
  };
}

it('asks for no more renders than the downloader has slots, for the oldest judgements first', async () => {
  const { fill, ask, answer, open, judgements } = pace({ maxRenders: 2 });
  expect(fill()).toBe(8);
  await ask(true, judgements.toReversed());
  expect(open).toHaveLength(2);
  await answer();
  expect(open.map(({ url }) => url)).toEqual(['https://site-0.test/', 'https://site-1.test/']);
});

it('starts others beside those that wait for silent hosts, up to a limit', async () => {
  const { fill, ask, judgements, open } = pace();
  const counts = [];
  for (let round = 0, asked = 0; round < 5; round++, asked = judgements.length) {
    counts.push(fill());
    await ask(false, judgements.slice(asked));
    vi.advanceTimersByTime(3001);
  }
  expect([counts, open.length]).toEqual([[32, 64, 96, 128, 128], 128]);
});

it('keeps to a given concurrency, but for those under a rate limit, up to 8 times as many', async () => {
  const { fill, ask, answer } = pace({ concurrency: 2 });
  fill();
  await ask(false);
  vi.advanceTimersByTime(60_000);
  expect(fill()).toBe(2);
  for (let round = 0; round < 20; round++) {
    await answer(rateLimited());
    fill();
    await ask(false);
  }
  expect(fill()).toBe(16);
});

it.each([
  ['BUSY', busy],
  ["a 429 for a host's first request", rateLimited],
])('halves its renders once for a wave of %s, and then grows again', async (_, refusal) => {
  const { fill, ask, answer, open, judgements } = pace();
  fill();
  await ask(true, judgements.slice(0, 16));
  vi.advanceTimersByTime(1);
  await answer(refusal());
  await ask(true);
  expect(open).toHaveLength(8);
  vi.advanceTimersByTime(5000);
  await answer();
  expect(open).toHaveLength(9);
});

it("sends one request at a time to a host that reached its limit, and slows no other host's", async () => {
  const { fill, ask, answer, open, judgements } = pace();
  fill();
  const [first, ...others] = judgements;
  await ask(false, [first]);
  await answer();
  await ask(false, [first, first, first]);
  expect(open).toHaveLength(3);
  await answer(rateLimited());
  await ask(false, [first, first, first]);
  await ask(true, others);
  expect(open).toHaveLength(1 + 16);
});

it('lets only the largest judgements go on while too much is held', async () => {
  const { fill, ask, answer, open, judgements, settle } = pace({ concurrency: 6 }, 100);
  fill();
  await ask(false, judgements.slice(2));
  await answer(40);
  judgements[5].end();
  await ask(false, [judgements[1]]);
  await answer(20);
  expect(fill()).toBe(6);

  await ask(false, judgements.slice(0, 5));
  expect(open.map(({ url }) => url)).not.toContain('https://site-0.test/');
  expect(open).toHaveLength(4);
  judgements[4].end();
  await settle();
  expect([open.length, fill()]).toEqual([5, 8]);
});

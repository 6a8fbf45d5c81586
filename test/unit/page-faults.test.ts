import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SECOND } from '../../core/clock.ts';
import { DownloaderDelay, waitingOut } from '../../sampler/downloader-client.ts';
import { PageFault } from '../../sampler/judge/render-port.ts';
import { Meters } from '../../sampler/meters.ts';
import { tellingPageFaults } from '../../sampler/page-faults.ts';
import { createClock } from '../support/clock.ts';

const PAGE = 'https://shop.test/page';
const OUTAGE = new DownloaderDelay('It failed', 'outage', 1);
const LIMITED = new DownloaderDelay('Too many', 'rate_limit', 1);

/** `errorFor` gives what the downloader throws, if anything. The port gives up after 30 tries. */
function portWith(errorFor) {
  const downloader = async (url, shouldRender) => {
    const error = await errorFor(url, shouldRender);
    if (error) throw error;
    return { status: 200, finalUrl: url, contentType: null, body: new Uint8Array() };
  };
  return waitingOut(tellingPageFaults(downloader, createClock()), { outage: 30, rate_limit: 30 });
}

test.each([
  [PAGE, true],
  [PAGE, false],
  ['https://shop.test/robots.txt', false],
])('blames %s (rendered: %s) after five failures while others are served', async (page, shouldRender) => {
  let failures = 0;
  const port = portWith((url) => url === page && ++failures && OUTAGE);
  await expect(port(page, shouldRender)).rejects.toThrow(PageFault);
  expect(failures).toBe(5);
});

test("blames a whole host's pages only once another host has been served", async () => {
  const port = portWith((url) => url.includes('shop.test') && OUTAGE);
  await expect(port(PAGE, true)).rejects.toBe(OUTAGE);
  await port('https://other.test/', true);
  await expect(port(PAGE, true)).rejects.toThrow(PageFault);
});

test.each([
  ['everything', () => true],
  ['the browser alone', (shouldRender) => shouldRender],
])('blames no page for an outage of %s', async (_, isHit) => {
  let isDown = false;
  const port = portWith((_url, shouldRender) => isDown && isHit(shouldRender) && OUTAGE);
  await Promise.all([port('https://other.test/', true), port('https://other.test/', false)]);
  isDown = true;
  await expect(port(PAGE, true)).rejects.toBe(OUTAGE);
  isDown = false;
  expect(await port(PAGE, true)).toMatchObject({ status: 200 });
});

test('blames no page for 429s, and gets through when only every other call is let in', async () => {
  await expect(portWith((url) => url === PAGE && LIMITED)(PAGE, true)).rejects.toBe(LIMITED);
  let calls = 0;
  const port = portWith(() => (++calls <= 2 ? OUTAGE : calls % 2 === 0 && LIMITED));
  expect(await port(PAGE, true)).toMatchObject({ status: 200 });
});

test('blames the page that ends the downloader, and not the one beside it', async () => {
  let crashes = 0;
  const port = portWith(async (url) => {
    const before = crashes;
    if (url === PAGE) crashes++;
    if (url.endsWith('/slow')) await new Promise((resolve) => setTimeout(resolve, 20));
    await setImmediate();
    return crashes > before && OUTAGE;
  });
  const [beside, killer] = await Promise.allSettled([port('https://other.test/slow', true), port(PAGE, true)]);
  expect([beside.status, killer.reason]).toEqual(['fulfilled', expect.any(PageFault)]);
});

test('a suspect that hangs holds up the next for 30 seconds, and still gets its answer', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const pages = [PAGE, 'https://other.test/page'];
  const answers = [];
  let hangs = false;
  const port = tellingPageFaults(async (url) => {
    if (!pages.includes(url)) return null;
    if (!hangs) throw OUTAGE;
    return new Promise((resolve) => answers.push(() => resolve({ finalUrl: url })));
  }, createClock());
  for (const page of [...pages, ...pages, ...pages]) await expect(port(page, true)).rejects.toBe(OUTAGE);

  hangs = true;
  const replies = Promise.all(pages.map((page) => port(page, true)));
  await vi.advanceTimersByTimeAsync(29 * SECOND);
  expect(answers).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(2 * SECOND);
  expect(answers).toHaveLength(2);
  for (const answer of answers) answer();
  expect(await replies).toEqual(pages.map((finalUrl) => ({ finalUrl })));
});

test('counts a page that could not be rendered among the requests without an answer', async () => {
  const meters = new Meters();
  const port = meters.counting(portWith(() => new PageFault()));
  await expect(port(PAGE, true)).rejects.toThrow(PageFault);
  expect(await meters.registry.metrics()).toContain('requests_total{kind="render",outcome="no_answer"} 1');
});

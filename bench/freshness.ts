// How long a report takes from being sent to showing on an open page, without a reload.
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium, stat } from '../test/support/browser.ts';
import { publishedPackage } from '../test/support/packages.ts';
import { candidates, report } from '../test/support/reports.ts';
import { machine, median, timed } from './support/measure.ts';
import { startServer } from './support/server.ts';

const REPORTS = 20;
const VIDEOS = 40;
const TARGET_MS = 5000;

const server = await startServer();
const browser = await launchChromium();
try {
  const pack = await publishedPackage(server, { queries: ['best dunks'] });
  const page = await browser.newPage({
    locale: 'en-US',
    extraHTTPHeaders: { authorization: `Bearer ${server.token}` },
  });
  await page.goto(`${server.url}/packages/${pack.id}`);
  const fetched = stat(page, 'Fetched, 7 days');
  await fetched.waitFor();

  const delays = { API: [], page: [] };
  for (let sent = 1; sent <= REPORTS; sent++) {
    // Reports fall at varying moments between two refreshes of the page.
    await sleep((sent * 370) % 2000);
    const now = Date.now();
    const total = sent * VIDEOS;
    const accepted = server.ok(
      'POST',
      '/worker/reports',
      report(pack.sources[0], now, { candidates: candidates(total, VIDEOS, 4, now) }),
    );
    const inApi = async () => {
      while ((await server.get(`${pack.path}/metrics`)).candidate_count < total) await sleep(50);
    };
    const onPage = async () => {
      while (Number(await fetched.innerText()) < total) await sleep(50);
    };
    const [api, shown] = await Promise.all([timed(inApi), timed(onPage), accepted]);
    delays.API.push(api);
    delays.page.push(shown);
  }

  console.log(`From sending a report of ${VIDEOS} videos to seeing it, ${REPORTS} times (${machine()})`);
  console.table(
    Object.entries(delays).map(([where, values]) => ({
      'seen in': where,
      'median ms': Math.round(median(values)),
      'slowest ms': Math.round(Math.max(...values)),
      'slowest ÷ 5 s': Number((Math.max(...values) / TARGET_MS).toFixed(2)),
    })),
  );
} finally {
  await browser.close();
  await server.stop();
}

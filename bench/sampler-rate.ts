// Domains an hour through the built sampler and its own downloader, with 135,000 loopback sites in the queue.
// npx tsx bench/sampler-rate.ts [--against FOLDER] [--seconds 90]. FOLDER is another built checkout. Needs Chromium and openssl.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { sum, sumOf } from '../core/collections.ts';
import { generateSites, serveSites } from './sampler-rate/sites.ts';
import { machine, median, quantile, timed } from './support/measure.ts';
import { mainThreadTimeOf, peakMegabytesOf, resetPeakOf } from './support/process-use.ts';
import { startServer } from './support/server.ts';

const { values } = parseArgs({ options: { against: { type: 'string' }, seconds: { type: 'string', default: '90' } } });
const RUN_MS = Number(values.seconds) * 1000;
const WARM_UP_MS = 20_000;
/** For the domains of the measured stretch to end, under the same load. */
const TAIL_MS = 30_000;
const MEASURED_MS = RUN_MS - WARM_UP_MS - TAIL_MS;
assert.ok(MEASURED_MS > 0, `--seconds must be over ${(WARM_UP_MS + TAIL_MS) / 1000}`);
/** The downloader's defaults. */
const HOST_LIMIT = { burst: 30, perMs: 1 / 1000 };
const SITES = generateSites(135_000);
const BATCH = 10_000;

function useNow(pid) {
  const times = cpus().map((cpu) => cpu.times);
  const { user, system } = process.cpuUsage();
  return {
    at: performance.now(),
    all: sumOf(times, (time) => sum(Object.values(time))),
    idle: sumOf(times, (time) => time.idle),
    sites: (user + system) / 1000,
    mainThread: mainThreadTimeOf(pid),
  };
}

/** What happened to each domain that was begun, and what was used over the measured stretch. */
async function run(checkout) {
  const calls = new Map();
  const verdicts = new Map();
  const sites = await serveSites(SITES, (domain, isRender) =>
    calls.set(domain, [...(calls.get(domain) ?? []), { at: performance.now(), isRender }]),
  );
  const receiver = createServer(async (request, response) => {
    const callback = await json(request).catch(() => null);
    if (callback) verdicts.set(callback.domain, { found: callback.verdict, endedAt: performance.now() });
    response.end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const folder = mkdtempSync(join(tmpdir(), 'crawlbook-bench-'));
  const refusalsFile = join(folder, 'refusals');
  writeFileSync(refusalsFile, '');
  const variables = {
    ...sites.variables,
    SAMPLER_CALLBACK_URL: `http://127.0.0.1:${receiver.address().port}`,
    NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --import=${new URL('sampler-rate/count-refusals.js', import.meta.url)}`,
    BENCH_REFUSALS_FILE: refusalsFile,
  };
  const sampler = await startServer(variables, checkout, ['sampler', 'serve']);
  async function call(path, body) {
    const headers = { authorization: `Bearer ${sampler.token}`, 'content-type': 'application/json' };
    const reply = await fetch(sampler.url + path, { method: body ? 'POST' : 'GET', headers, body });
    await reply.arrayBuffer();
    return reply.status;
  }

  try {
    for (let first = 0; first < SITES.length; first += BATCH) {
      const domains = SITES.slice(first, first + BATCH).map(({ domain }) => domain);
      assert.equal(await call('/v1/domains', JSON.stringify({ domains })), 202);
    }
    resetPeakOf(sampler.pid);
    await sleep(WARM_UP_MS);
    const from = useNow(sampler.pid);
    const lookups = [];
    while (performance.now() < from.at + MEASURED_MS) {
      lookups.push(await timed(() => call(`/v1/domains/${SITES[0].domain}`)));
      await sleep(250);
    }
    const to = useNow(sampler.pid);
    await sleep(TAIL_MS);
    const begun = SITES.filter(({ domain }) => calls.has(domain) || verdicts.has(domain));
    const domains = begun.map((site) => ({
      ...site,
      calls: calls.get(site.domain) ?? [],
      ...verdicts.get(site.domain),
    }));
    const refusals = statSync(refusalsFile).size;
    return { domains, from, to, lookups, refusals, megabytes: peakMegabytesOf(sampler.pid) };
  } finally {
    // First, or the sampler would wait for its open requests. It may log the renders that this cuts off.
    sites.close();
    await sampler.stop();
    receiver.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  }
}

/** Whether some stretch of the calls is more than a full bucket and its refill. */
const exceedsLimit = (calls) =>
  calls.some((first, index) =>
    calls
      .slice(index)
      .some(({ at }, later) => later + 1 > HOST_LIMIT.burst + Math.ceil((at - first.at) * HOST_LIMIT.perMs)),
  );

function figuresOf({ domains, from, to, lookups, refusals, megabytes }) {
  const judged = domains.filter(({ found }) => found);
  const live = judged.filter(({ calls }) => calls.length > 0);
  // A domain counts by the share of its time that lies in the stretch, so that a few long ones give no jumpy figure.
  const shareInStretch = ({ calls, endedAt }) => {
    if (calls.length === 0) return Number(endedAt >= from.at && endedAt < to.at);
    return Math.max(0, Math.min(endedAt, to.at) - Math.max(calls[0].at, from.at)) / (endedAt - calls[0].at);
  };
  const done = sumOf(judged, shareInStretch);
  const used = (name) => to[name] - from[name];
  const perHour = (done / used('at')) * 3_600_000;
  const mean = (valueOf) => Number((sumOf(live, valueOf) / live.length).toFixed(1));
  const percent = (part, whole) => Math.round((100 * part) / whole);
  return {
    'domains an hour': Math.round(perHour),
    'days for 135,000': Number((SITES.length / perHour / 24).toFixed(1)),
    'verdicts in the whole run': judged.length,
    'of them, dead hosts': judged.length - live.length,
    'of them, wrong': judged.filter(({ found, verdict }) => found !== verdict).length,
    'left out as unfinished': domains.filter(({ found, calls }) => !found && calls[0].at < to.at).length,
    'requests a live domain': mean(({ calls }) => calls.length),
    'of them, renders': mean(({ calls }) => calls.filter(({ isRender }) => isRender).length),
    'seconds a live domain': mean(({ calls, endedAt }) => (endedAt - calls[0].at) / 1000),
    'hosts over their limit': domains.filter(({ calls }) => exceedsLimit(calls)).length,
    '429s from the downloader': refusals,
    'CPU used, % of all cores': percent(used('all') - used('idle'), used('all')),
    'of that, points for the sites': percent(used('sites'), used('all')),
    "the sampler's thread, % of a core": percent(used('mainThread'), used('at')),
    'CPU a domain, ms': Math.round((used('all') - used('idle')) / done),
    'peak MB, without Chromium': Math.round(megabytes),
    'a lookup, median ms': Math.round(median(lookups)),
    'a lookup, 99th percentile ms': Math.round(quantile(lookups, 0.99)),
  };
}

const ours = await run();
const sides = { crawlbook: figuresOf(ours), ...(values.against && { against: figuresOf(await run(values.against)) }) };
console.log(machine());
console.table(
  Object.fromEntries(
    Object.keys(sides.crawlbook).map((name) => [
      name,
      Object.fromEntries(Object.entries(sides).map(([side, figures]) => [side, figures[name]])),
    ]),
  ),
);
if (sides.against) {
  const ratio = sides.crawlbook['domains an hour'] / sides.against['domains an hour'];
  console.log(`${ratio.toFixed(1)} times the rate of ${values.against}`);
}

const wrong = ours.domains.filter(({ found, verdict }) => found && found !== verdict);
assert.deepEqual(
  wrong.map(({ domain, found }) => `${domain}: ${found}`),
  [],
);
assert.equal(sides.crawlbook['hosts over their limit'], 0);
assert.ok(sides.crawlbook['of them, renders'] <= 5);

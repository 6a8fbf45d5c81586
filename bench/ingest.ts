// How fast reports become figures, how long one takes at half that load, and what the server uses meanwhile.
import { setTimeout as sleep } from 'node:timers/promises';
import { provisionStorage } from '../test/support/adapters.ts';
import { publishedPackage } from '../test/support/packages.ts';
import { ndjson } from '../test/support/reports.ts';
import { runBareLoop } from './support/bare-loop.ts';
import { deliver } from './support/deliver.ts';
import { createRuns } from './support/lifelike-runs.ts';
import { median, quantile, timed } from './support/measure.ts';
import { cpuTimeOf, peakMegabytesOf } from './support/process-use.ts';
import { startServer } from './support/server.ts';

const CANDIDATES = 600_000;
const CANDIDATES_IN_A_RUN = 100;
const RUNS_IN_A_REQUEST = 100;
const SOURCES = 1000;
const ROUNDS = 3;
// Long enough for the large merges, which are what takes memory.
const FLOOD_IN_ROUNDS = 3;
const STEADY = { seconds: 30, requestsASecond: 10, pollMs: 100 };
const IDLE = { settleMs: 15_000, ms: 15_000 };
const PRD_SECONDS = 15 * 60;

const packageOf = (server, length) =>
  publishedPackage(server, { queries: Array.from({ length }, (_, index) => `query ${index}`) });

/** NDJSON bodies, made beforehand so that making them is not measured. `extra` adds one run of each of its sources. */
function makeRequests(nextRun, sources, { requests, runsEach, extra = [] }) {
  const at = Date.now() - 60_000;
  let factRows = 0;
  const bodies = Array.from({ length: requests }, (_, request) => {
    const running = Array.from({ length: runsEach }, (_, run) => sources[(request * runsEach + run) % sources.length]);
    const runs = [...running, ...extra.slice(request, request + 1)].map((source) =>
      nextRun(source, at, CANDIDATES_IN_A_RUN),
    );
    factRows += runs.reduce((sum, run) => sum + run.factRows, 0);
    return Buffer.from(ndjson(runs.map((run) => run.report)));
  });
  return { bodies, factRows };
}

/** Sends as fast as the server accepts, and waits until all shows. Gives how often it was told to come back. */
async function flood(server, bodies) {
  let refusals = 0;
  const waiting = bodies.values();
  const sender = async () => {
    for (const body of waiting) await deliver(server, body).then((times) => (refusals += times));
  };
  await Promise.all([sender(), sender()]);
  await server.sync();
  return refusals;
}

async function measurePeak(server, pack, { bodies, factRows }) {
  const cpuBefore = cpuTimeOf(server.pid);
  let refusals;
  const ms = await timed(async () => (refusals = await flood(server, bodies)));
  const cpuMs = cpuTimeOf(server.pid) - cpuBefore;

  const shown = await server.get(`${pack.path}/metrics`);
  const tables = ['candidate_video', 'asset_attribution', "processing_result WHERE stage != 'candidate_saved'"];
  const query = `SELECT ${tables.map((table) => `(SELECT count() FROM ${table})`).join(' + ')}`;
  const stored = Number((await server.ok('POST', '/sql', { query })).rows[0][0]);
  if (stored !== factRows || shown.candidate_count !== bodies.length * RUNS_IN_A_REQUEST * CANDIDATES_IN_A_RUN) {
    throw new Error(`${factRows} fact rows were sent, but ${stored} are stored and ${shown.candidate_count} fetched`);
  }
  return { rate: factRows / (ms / 1000), cpuMs, refusals };
}

/** Sends at a steady rate. Each request has one run of a source of its own, which is watched for in the rollups. */
async function measureDelays(server, pack, nextRun, { runsASecond, seconds }) {
  const requests = Math.ceil(seconds * STEADY.requestsASecond);
  const probes = await packageOf(server, requests);
  const runsEach = Math.max(0, Math.round(runsASecond / STEADY.requestsASecond) - 1);
  const { bodies } = makeRequests(nextRun, pack.sources, { requests, runsEach, extra: probes.sources });
  await server.sync();

  const start = performance.now();
  const dueAt = (request) => start + (request * 1000) / STEADY.requestsASecond;
  const requestOf = new Map(probes.sources.map(({ source_id }, request) => [source_id, request]));
  const delays = [];
  async function watch() {
    while (requestOf.size > 0) {
      await sleep(STEADY.pollMs);
      const { items } = await server.get(`${probes.path}/source-figures?page_size=1000`);
      for (const { source_id, candidate_count } of items) {
        if (candidate_count === 0 || !requestOf.has(source_id)) continue;
        delays.push((performance.now() - dueAt(requestOf.get(source_id))) / 1000);
        requestOf.delete(source_id);
      }
    }
  }
  const send = (body, request) => sleep(dueAt(request) - performance.now()).then(() => deliver(server, body));
  await Promise.all([watch(), ...bodies.map(send)]);
  return delays;
}

async function measureIdle(server) {
  await sleep(IDLE.settleMs);
  const before = cpuTimeOf(server.pid);
  await sleep(IDLE.ms);
  return (100 * (cpuTimeOf(server.pid) - before)) / IDLE.ms;
}

/** The warehouse is embedded in both modes, as it is for the bare loop. */
async function withServer(mode, use) {
  const storage = mode === 'embedded' ? undefined : await provisionStorage({ onServers: true });
  const { databaseUrl = '', kafkaBrokers = [], kafkaTopic = '' } = storage?.config ?? {};
  try {
    const env = { DATABASE_URL: databaseUrl, KAFKA_BROKERS: kafkaBrokers.join(), KAFKA_TOPIC: kafkaTopic };
    const server = await startServer({ ...env, CLICKHOUSE_URL: '' });
    return await use(server).finally(server.stop);
  } finally {
    await storage?.dispose();
  }
}

async function measureMode(mode, scale) {
  const requests = Math.ceil((scale * CANDIDATES) / CANDIDATES_IN_A_RUN / RUNS_IN_A_REQUEST);
  const [peaks, bareRates] = [[], []];
  let delays, idlePercent, megabytes;
  for (let round = 1; round <= ROUNDS; round++) {
    const nextRun = createRuns(round);
    const load = await withServer(mode, async (server) => {
      const pack = await packageOf(server, SOURCES);
      const load = makeRequests(nextRun, pack.sources, { requests, runsEach: RUNS_IN_A_REQUEST });
      await server.sync();
      peaks.push(await measurePeak(server, pack, load));
      if (round < ROUNDS) return load;
      const rowsInARun = load.factRows / requests / RUNS_IN_A_REQUEST;
      const runsASecond = median(peaks.map(({ rate }) => rate)) / rowsInARun / 2;
      delays = await measureDelays(server, pack, nextRun, {
        runsASecond,
        seconds: Math.min(1, scale) * STEADY.seconds,
      });
      idlePercent = await measureIdle(server);
      if (mode === 'embedded') {
        const size = { requests: FLOOD_IN_ROUNDS * requests, runsEach: RUNS_IN_A_REQUEST };
        await flood(server, makeRequests(nextRun, pack.sources, size).bodies);
        megabytes = peakMegabytesOf(server.pid);
      }
      return load;
    });
    const bare = await runBareLoop(load.bodies);
    if (bare.factRows !== load.factRows) throw new Error(`The bare loop stored ${bare.factRows} of ${load.factRows}`);
    bareRates.push(bare.factRows / (bare.ms / 1000));
    const { rate, cpuMs, refusals } = peaks.at(-1);
    console.log(
      `${mode}, round ${round}: ${load.factRows} fact rows at ${Math.round(rate)} a second, with ${cpuMs} ms of the ` +
        `server's CPU and ${refusals} answers of 429. The bare loop: ${Math.round(bareRates.at(-1))} a second.`,
    );
  }

  const row = (work, ours, baseline, unit, target) => ({
    work: `${work}, ${mode}`,
    ours,
    baseline,
    unit,
    ratio: baseline && ours / baseline,
    target,
  });
  return [
    row('accepted to visible', median(peaks.map(({ rate }) => rate)), median(bareRates), 'fact rows/s', '≥ 1×'),
    row('report to visible at half load, median', median(delays), PRD_SECONDS, 's'),
    row('report to visible at half load, p99', quantile(delays, 0.99), PRD_SECONDS, 's', '≤ 5 s'),
    row('idle CPU', idlePercent, undefined, '% of a core'),
    ...(megabytes ? [row('peak memory', megabytes, undefined, 'MB', '< 1,500 MB')] : []),
  ];
}

export async function measure({ scale }) {
  const rows = await measureMode('embedded', scale);
  if (process.env.TEST_DATABASE_URL && process.env.TEST_KAFKA_BROKERS && process.env.TEST_CLICKHOUSE_URL) {
    return [...rows, ...(await measureMode('Kafka', scale))];
  }
  console.log('NOT MEASURED: through Kafka. First run: .ci/servers start; eval "$(.ci/servers env)"');
  return rows;
}

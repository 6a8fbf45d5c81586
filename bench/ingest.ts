// How fast reports become figures, how long one takes at half that load, and what the server uses meanwhile.
// `--only flood`, `--only trickle` and `--only delay` take one part. The last two compare with the build of `--against`.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sumOf } from '../core/collections.ts';
import { provisionStorage } from '../test/support/adapters.ts';
import { publishedPackage } from '../test/support/packages.ts';
import { ndjson } from '../test/support/reports.ts';
import { runBareLoop } from './support/bare-loop.ts';
import { deliver } from './support/deliver.ts';
import { createRuns } from './support/lifelike-runs.ts';
import { median, quantile, timed } from './support/measure.ts';
import { cpuTimeOf, mainThreadTimeOf, peakMegabytesOf } from './support/process-use.ts';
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
const TRICKLE = { seconds: 70, reportsASecond: 2, candidates: 10 };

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
async function withServer(mode, use, checkout) {
  const storage = mode === 'embedded' ? undefined : await provisionStorage({ onServers: true });
  const { databaseUrl = '', kafkaBrokers = [], kafkaTopic = '' } = storage?.config ?? {};
  try {
    const env = { DATABASE_URL: databaseUrl, KAFKA_BROKERS: kafkaBrokers.join(), KAFKA_TOPIC: kafkaTopic };
    const server = await startServer({ ...env, CLICKHOUSE_URL: '' }, checkout);
    return await use(server).finally(server.stop);
  } finally {
    await storage?.dispose();
  }
}

async function measureTrickle(server, seconds) {
  const pack = await packageOf(server, SOURCES);
  const [nextRun, at] = [createRuns(1), Date.now() - 60_000];
  const [first, ...bodies] = Array.from({ length: 1 + Math.ceil(seconds * TRICKLE.reportsASecond) }, (_, index) =>
    Buffer.from(ndjson([nextRun(pack.sources[index % SOURCES], at, TRICKLE.candidates).report])),
  );
  await deliver(server, first);
  await server.sync();

  const times = () => ({ all: cpuTimeOf(server.pid), main: mainThreadTimeOf(server.pid) });
  const before = times();
  await Promise.all(
    bodies.map((body, index) => sleep((index * 1000) / TRICKLE.reportsASecond).then(() => deliver(server, body))),
  );
  await server.sync();
  const after = times();
  const { candidate_count } = await server.get(`${pack.path}/metrics`);
  if (candidate_count !== (1 + bodies.length) * TRICKLE.candidates) throw new Error(`${candidate_count} are counted`);
  const [all, main] = [after.all - before.all, after.main - before.main].map((ms) => ms / bodies.length);
  return { engineMs: all - main, serverMs: all, files: countFiles(join(server.dataDir, 'clickhouse', 'store')) };
}

function countFiles(folder) {
  try {
    return sumOf(readdirSync(folder, { withFileTypes: true }), (entry) =>
      entry.isDirectory() ? countFiles(join(folder, entry.name)) : 1,
    );
  } catch (error) {
    // A part that was merged away meanwhile.
    if (error.code === 'ENOENT') return 0;
    throw error;
  }
}

const rowOf = (mode) => (work, ours, baseline, unit, target) => ({
  work: `${work}, ${mode}`,
  ours,
  baseline,
  unit,
  ratio: baseline && ours / baseline,
  target,
});

async function compareTrickles(mode, { scale, against }) {
  const trickle = (checkout) =>
    withServer(mode, (server) => measureTrickle(server, Math.min(1, scale) * TRICKLE.seconds), checkout);
  const [ours, theirs] = [await trickle(), against && (await trickle(against))];
  const row = rowOf(mode);
  return [
    row('trickle, engine CPU', ours.engineMs, theirs?.engineMs, 'ms a report', '≤ 0.33×'),
    row('trickle, all CPU', ours.serverMs, theirs?.serverMs, 'ms a report'),
    row('trickle, files at its end', ours.files, theirs?.files, 'files'),
  ];
}

/** Each build takes a flood first. Both then get the same load, half of this build's peak. */
async function compareDelays(mode, { scale, against }) {
  let runsASecond;
  const delaysOf = async (server) => {
    const [pack, nextRun] = [await packageOf(server, SOURCES), createRuns(1)];
    const requests = requestsAt(scale);
    const { bodies } = makeRequests(nextRun, pack.sources, { requests, runsEach: RUNS_IN_A_REQUEST });
    await server.sync();
    const ms = await timed(() => flood(server, bodies));
    runsASecond ??= (requests * RUNS_IN_A_REQUEST) / (ms / 1000) / 2;
    return measureDelays(server, pack, nextRun, { runsASecond, seconds: Math.max(scale, 0.5) * STEADY.seconds });
  };
  const [ours, theirs] = [await withServer(mode, delaysOf), against && (await withServer(mode, delaysOf, against))];
  console.log(`${mode}: half of the peak is ${Math.round(runsASecond)} reports a second.`);
  const row = rowOf(mode);
  return [
    row('report to visible at half load, median', median(ours), theirs && median(theirs), 's'),
    row('report to visible at half load, p99', quantile(ours, 0.99), theirs && quantile(theirs, 0.99), 's', '≤ 0.5×'),
  ];
}

const requestsAt = (scale) => Math.ceil((scale * CANDIDATES) / CANDIDATES_IN_A_RUN / RUNS_IN_A_REQUEST);

async function measureFloods(mode, { scale }) {
  const requests = requestsAt(scale);
  const [peaks, bareRates] = [[], []];
  let idlePercent, megabytes;
  for (let round = 1; round <= ROUNDS; round++) {
    const nextRun = createRuns(round);
    const load = await withServer(mode, async (server) => {
      const pack = await packageOf(server, SOURCES);
      const load = makeRequests(nextRun, pack.sources, { requests, runsEach: RUNS_IN_A_REQUEST });
      await server.sync();
      peaks.push(await measurePeak(server, pack, load));
      if (round < ROUNDS) return load;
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

  const row = rowOf(mode);
  return [
    row('accepted to visible', median(peaks.map(({ rate }) => rate)), median(bareRates), 'fact rows/s', '≥ 1.3×'),
    row('idle CPU', idlePercent, undefined, '% of a core'),
    ...(megabytes ? [row('peak memory', megabytes, undefined, 'MB', '< 1,500 MB')] : []),
  ];
}

const PARTS = { flood: measureFloods, delay: compareDelays, trickle: compareTrickles };

export async function measure({ only, ...options }) {
  const hasServers = process.env.TEST_DATABASE_URL && process.env.TEST_KAFKA_BROKERS && process.env.TEST_CLICKHOUSE_URL;
  if (!hasServers) console.log('NOT MEASURED: through Kafka. First run: .ci/servers start; eval "$(.ci/servers env)"');
  const rows = [];
  for (const mode of hasServers ? ['embedded', 'Kafka'] : ['embedded']) {
    for (const [name, measurePart] of Object.entries(PARTS)) {
      if (!only || only.some((word) => `${name}, ${mode}`.includes(word)))
        rows.push(...(await measurePart(mode, options)));
    }
  }
  return rows;
}

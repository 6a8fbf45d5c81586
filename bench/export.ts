// Exports 20 million rows of processing_result in each format: the speed beside the engine's own, the memory that the
// server adds, and how long a lease and a page take meanwhile.
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { MINUTE } from '../core/clock.ts';
import { loadRuns, publishPackages, withServer, withStores } from './pages/histories.ts';
import { median, timed } from './support/measure.ts';
import { megabytesOf, peakMegabytesOf, resetPeakOf } from './support/process-use.ts';

const QUERY = 'SELECT * FROM processing_result';
const ENGINE_FORMATS = { parquet: 'Parquet', arrow: 'ArrowStream', csv: 'CSV', ndjson: 'JSONEachRow' };
// A run has about 236 rows.
const [RUNS_A_DAY, DAYS] = [2000, 43];
const IDLE_PROBES = 5;
const PROBE_EVERY_MS = 1000;

/** Gives the number of rows, whose file also marks the folder as complete. */
async function prepareRows(folder, scale) {
  const done = `${folder}.json`;
  if (existsSync(done)) return JSON.parse(readFileSync(done, 'utf8'));
  rmSync(folder, { recursive: true, force: true });
  const packages = await publishPackages(folder, scale);
  const plan = { packages, newest_ms: Date.now() - MINUTE, runs_a_day: Math.ceil(RUNS_A_DAY * scale) };
  const rows = await withStores(folder, async (stores) => {
    await loadRuns(stores, plan, DAYS);
    return (await stores.clickhouse.query(`SELECT count() AS rows FROM (${QUERY})`))[0].rows;
  });
  writeFileSync(done, JSON.stringify(rows));
  return rows;
}

/** The plain statement with all cores, printed to nowhere. */
async function timeEngine(clickhouse, format) {
  const print = (limit) =>
    clickhouse.command(`${QUERY} ${limit}
      SETTINGS output_format_parallel_formatting = 1, output_format_arrow_compression_method = 'none'
      INTO OUTFILE '/dev/null' APPEND FORMAT ${ENGINE_FORMATS[format]}`);
  await print('LIMIT 1');
  return timed(() => print(''));
}

const probe = async (server) => ({
  lease: await timed(() => server.ok('POST', '/worker/tasks:lease', { worker_id: 'bench', limit: 1 })),
  page: await timed(() => server.get('/overview')),
});

/** With curl: a client in Node takes as much CPU as the engine does, on the same cores. */
async function download(server, format) {
  const { stdout } = await promisify(execFile)('curl', [
    ...[
      '--silent',
      '--show-error',
      '--fail',
      '--noproxy',
      '*',
      '--output',
      '/dev/null',
      '--write-out',
      '%{size_download}',
    ],
    ...['--header', `authorization: Bearer ${server.token}`, '--header', 'content-type: application/json'],
    ...['--data', JSON.stringify({ query: QUERY, format }), `${server.url}/api/v1/sql:export`],
  ]);
  return Number(stdout);
}

/** On a server of its own, so that the export cannot reuse memory that an earlier one has left to the process. */
async function measureExport(server, format) {
  await server.sync();
  const [idle, busy] = [[], []];
  while (idle.length < IDLE_PROBES) idle.push(await probe(server));
  // As for the baseline, the code is loaded before the clock starts.
  await server.ok('POST', '/sql:export', { query: 'SELECT 1', format });
  resetPeakOf(server.pid);
  const before = megabytesOf(server.pid);
  let bytes;
  async function keepProbing() {
    do busy.push((await Promise.all([probe(server), sleep(PROBE_EVERY_MS)]))[0]);
    while (bytes === undefined);
  }
  const [ms] = await Promise.all([timed(async () => (bytes = await download(server, format))), keepProbing()]);
  return { ms, bytes, memory: peakMegabytesOf(server.pid) - before, idle, busy };
}

export async function measure({ scale, keep, only }) {
  const root = keep ?? mkdtempSync(join(tmpdir(), 'crawlbook-export-bench-'));
  const folder = join(root, `export-${scale}`);
  const results = [];
  try {
    const rows = await prepareRows(folder, scale);
    for (const format of Object.keys(ENGINE_FORMATS)) {
      if (only && !only.some((word) => format.includes(word))) continue;
      const engineMs = await withStores(folder, ({ clickhouse }) => timeEngine(clickhouse, format));
      const { ms, bytes, memory, idle, busy } = await withServer(folder, (server) => measureExport(server, format));
      console.log(
        `${format}: ${rows.toLocaleString('en')} rows, ${Math.round(bytes / 1e6)} MB in ${(ms / 1000).toFixed(1)} s`,
      );
      const speed = { ours: rows / ms, baseline: rows / engineMs, ratio: engineMs / ms };
      results.push(
        { work: `${format}: speed, beside the engine's`, ...speed, unit: 'k rows/s', target: '≥ 0.5×' },
        { work: `${format}: memory added`, ours: memory, unit: 'MB', target: '< 300' },
        ...['lease', 'page'].map((name) => ({
          work: `${format}: the slowest ${name}, beside an idle server's usual`,
          ours: Math.max(...busy.map((times) => times[name])),
          baseline: median(idle.map((times) => times[name])),
          unit: 'ms',
        })),
      );
    }
    return results;
  } finally {
    if (!keep) rmSync(root, { recursive: true, force: true });
  }
}

// How long a workbook of 100,000 rows takes to validate over HTTP, against the library only reading it.
// With --commit, it also validates and commits 200,000 rows.
import { readFileSync } from 'node:fs';
import * as XLSX from '@e965/xlsx';
import { draftPackage, QUERY_HEADER, upload } from '../test/support/packages.ts';
import { workbook } from '../test/support/workbooks.ts';
import { machine, median, timed } from './support/measure.ts';
import { startServer } from './support/server.ts';

const ROWS = 100_000;
const ROUNDS = Number(process.env.ROUNDS ?? 3);

const rowsOf = (count) => [
  QUERY_HEADER.split(','),
  ...Array.from({ length: count }, (_, index) => [
    `扣篮 best dunks ${index}`,
    'youtube',
    'normal',
    7,
    '体育',
    '球类',
    '篮球',
  ]),
];
const csvOf = (rows) => Buffer.from(rows.map((cells) => cells.join(',')).join('\r\n'));

const server = await startServer();
const residentMb = () =>
  Math.round(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1] / 1024);

/** Times `work`, and watches the server's memory (on Linux) meanwhile. */
async function watched(work) {
  if (process.platform !== 'linux') return { ms: await timed(work), addedMb: NaN, peakMb: NaN };
  const before = residentMb();
  let peakMb = before;
  const timer = setInterval(() => (peakMb = Math.max(peakMb, residentMb())), 20);
  const ms = await timed(work).finally(() => clearInterval(timer));
  return { ms, addedMb: peakMb - before, peakMb };
}

try {
  const pack = await draftPackage(server);
  const validate = (bytes) => server.ok('POST', `${pack.path}/queries:validate-import`, upload(bytes));
  const bytes = workbook({ List: rowsOf(ROWS) });
  const [reads, runs] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    reads.push(await timed(() => XLSX.read(bytes, { dense: true })));
    runs.push(await watched(() => validate(bytes)));
  }
  const [readMs, validateMs] = [median(reads), median(runs.map((run) => run.ms))];
  console.log(`${ROWS} Queries as xlsx, the median of ${ROUNDS} (${machine()})`);
  console.table({
    'read ms': Math.round(readMs),
    'validate ms': Math.round(validateMs),
    'validate ÷ read': Number((validateMs / readMs).toFixed(2)),
    'added MB': Math.max(...runs.map((run) => run.addedMb)),
    'server peak MB': Math.max(...runs.map((run) => run.peakMb)),
  });

  if (process.argv.includes('--commit')) {
    const { batch_id } = await validate(csvOf(rowsOf(2 * ROWS)));
    const { ms, peakMb } = await watched(() => server.ok('POST', `${pack.path}/queries:import`, { batch_id }));
    console.log(`Committing ${2 * ROWS} rows took ${Math.round(ms / 1000)} s; the server peaked at ${peakMb} MB`);
  }
} finally {
  await server.stop();
}

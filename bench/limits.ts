// Tries each limit of docs/admins/limits.md at, over and far over it, on the built server under a cap on memory and time.
// Usage (Linux): npx tsx bench/limits.ts [PATTERN]
import { startCappedServer } from './limits/capped-server.ts';
import { TRIALS } from './limits/trials.ts';
import { machine } from './support/measure.ts';

// An address-space limit would stop WebAssembly and chdb from starting, as they reserve far more than they use.
const CAPS = { heapMb: 1024, residentMb: 2560, seconds: 300 };
/** In CPU time, which other work on the machine does not stretch. */
const REFUSAL_SECONDS = 10;
// Above this, a trial's peak would mostly be what earlier ones left.
const FRESH_BELOW_MB = 1200;

function missOf({ status, says, isSlow }, { answer, cpuSeconds, failure }) {
  if (failure) return failure;
  if (answer.status !== status) return `expected ${status}`;
  if (says && !says.test(answer.text)) return `does not say ${says}`;
  if (status >= 400 && !isSlow && cpuSeconds > REFUSAL_SECONDS) return 'refused slowly';
  return null;
}

const row = (limit, answer, ...figures) =>
  [limit.padEnd(58), answer.padEnd(26), ...figures.map((figure) => figure.padStart(8))].join('');

const pattern = new RegExp(process.argv[2] ?? '', 'i');
const trials = TRIALS.filter(({ name }) => pattern.test(name));
if (trials.length === 0) throw new Error(`No trial matches ${pattern}`);

console.log(`${machine()}; heap capped at ${CAPS.heapMb} MB, killed at ${CAPS.residentMb} MB or ${CAPS.seconds} s`);
console.log(row('Limit', 'Answer', 'Seconds', 'CPU', 'Peak MB'));
let server;
let misses = 0;
try {
  for (const trial of trials) {
    server ??= await startCappedServer(CAPS);
    const outcome = await server.measure(trial.run);
    const { answer, seconds, cpuSeconds, peakMb } = outcome;
    const code = /^{"error":{"code":"(\w+)"/.exec(answer?.text)?.[1] ?? '';
    console.log(
      row(
        trial.name,
        `${answer?.status ?? 'none'} ${code}`,
        seconds.toFixed(1),
        cpuSeconds.toFixed(1),
        peakMb.toFixed(0),
      ),
    );
    const miss = missOf(trial, outcome);
    if (miss) console.log(`  MISS ${++misses}: ${miss}. ${answer?.text.slice(0, 1000) ?? ''}`);
    if (outcome.failure || server.residentMb() > FRESH_BELOW_MB) server = await server.stop();
  }
} finally {
  await server?.stop();
}
console.log(`${trials.length - misses} of ${trials.length} as documented`);
process.exitCode = misses > 0 ? 1 : 0;

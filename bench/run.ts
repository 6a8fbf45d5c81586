// Measures each kind of work beside its baseline, through the built server.
// Usage: npm run bench -- [ingest] [pages] [overview] [leases] [library] [export] [waits] [sources] [--scale SHARE] [--keep FOLDER] [--only WORD]...
// For pages, overview, sources, library and export, --keep leaves the generated data in FOLDER and uses it again, and --only takes the
// measurements whose name has WORD. For ingest, --against FOLDER names a built checkout to compare with.
import { parseArgs } from 'node:util';
import { machine } from './support/measure.ts';

const BENCHES = ['ingest', 'pages', 'overview', 'leases', 'library', 'export', 'waits', 'sources'];

const { values, positionals } = parseArgs({
  options: {
    scale: { type: 'string', default: '1' },
    keep: { type: 'string' },
    against: { type: 'string' },
    only: { type: 'string', multiple: true },
  },
  allowPositionals: true,
});
const scale = Number(values.scale);
const unknown = positionals.find((name) => !BENCHES.includes(name));
if (unknown) throw new Error(`There is no benchmark named ${unknown}. Choose from: ${BENCHES.join(', ')}.`);
if (!(scale > 0)) throw new Error('--scale takes a positive number, such as 0.1 for a tenth of the data.');

const rounded = (value) => (Number.isFinite(value) ? Number(value.toPrecision(3)) : (value ?? ''));

for (const name of positionals.length > 0 ? positionals : BENCHES) {
  console.log(`\n== ${name}${scale === 1 ? '' : `, at ${scale} of the full size`} (${machine()})`);
  const { measure } = await import(`./${name}.ts`);
  const rows = await measure({ scale, keep: values.keep, only: values.only, against: values.against });
  console.table(
    Object.fromEntries(
      rows.map(({ work, ours, baseline, unit, ratio, target = '' }) => [
        work,
        { crawlbook: rounded(ours), baseline: rounded(baseline), unit, ratio: rounded(ratio), target },
      ]),
    ),
  );
}

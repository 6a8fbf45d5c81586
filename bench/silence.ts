// How many runs the guard takes to notice a broken crawler, and how often it raises a false alarm, on simulated months.
// Usage: npx tsx bench/silence.ts [SEED]
import { FLEETS, OUTAGES, PACKAGES_ADDED_OVER, simulate } from './support/simulated-fleet.ts';

const [seed = '2'] = process.argv.slice(2);
const INSTALLATIONS = 10;
const SIZE = { sourceCount: 600, days: 360 };
const OUTAGE_DAYS = [15, 45, 75, 105, 135, 165, 195, 225, 255, 285];

const table = {};
for (const [name, rates] of Object.entries(FLEETS)) {
  const results = Array.from({ length: INSTALLATIONS }, (_, index) =>
    simulate({ seed: `${seed}/${name}/${index}`, ...rates, ...SIZE }, OUTAGE_DAYS),
  );
  const total = (field) => results.reduce((sum, result) => sum + result[field], 0);
  const falseAlarms = results.flatMap((result) => result.falseAlarms);
  table[name] = {
    months: (INSTALLATIONS * SIZE.days) / 30,
    runs: total('runCount'),
    'empty %': Math.round((100 * total('emptyCount')) / total('runCount')),
    'false alarms': falseAlarms.length,
    'after the imports': falseAlarms.filter((day) => day > PACKAGES_ADDED_OVER + 2).length,
  };
  for (const outage of Object.keys(OUTAGES)) {
    const runs = results.flatMap(({ detections }) => detections[outage]).sort((a, b) => a - b);
    table[name][outage] = [0.5, 0.95, 1].map((share) => runs[Math.ceil(share * runs.length) - 1]).join(' / ');
  }
}
console.log('For each outage, the broken runs until the hold: median / 95th percentile / most');
console.table(table);

import { expect, test } from 'vitest';
import { latestUploads, uploadsOn } from '../../server/demo/supply.ts';

const countsOf = (supply, days) =>
  Array.from({ length: days }, (_, day) => uploadsOn({ seed: 'a', supply }, day).length);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test('a steady source averages its rate, and one without supply has nothing', () => {
  expect(mean(countsOf({ shape: 'steady', perDay: 8 }, 500))).toBeCloseTo(8, 0);
  expect(mean(countsOf({ shape: 'steady', perDay: 0 }, 50))).toBe(0);
});

test('a seasonal source swings between its two rates', () => {
  const counts = countsOf({ shape: 'seasonal', perDay: 20, lowPerDay: 1, cycleDays: 4, peakDay: 1 }, 800);
  expect(mean(counts.filter((_, day) => day % 4 === 1)) / 20).toBeCloseTo(1, 1);
  expect(mean(counts.filter((_, day) => day % 4 === 3))).toBeCloseTo(1, 0);
});

test('a bursty source bursts about as often as it says', () => {
  const counts = countsOf({ shape: 'bursty', perDay: 1, burstPerDay: 40, everyDays: 5 }, 500);
  expect(counts.filter((count) => count > 15).length / 500).toBeCloseTo(0.2, 1);
});

test('a later listing shows the same videos below the new ones, and another seed shows others', () => {
  const feed = { seed: 'a', supply: { shape: 'steady', perDay: 10 } };
  const earlier = latestUploads(feed, { from: -5, to: -1.5 }, 1000);
  const later = latestUploads(feed, { from: -5, to: 0.5 }, 1000);
  expect(later.length).toBeGreaterThan(earlier.length);
  expect(later.slice(-earlier.length)).toEqual(earlier);
  expect(latestUploads(feed, { from: -5, to: 0.5 }, 7)).toEqual(later.slice(0, 7));
  expect(latestUploads({ ...feed, seed: 'b' }, { from: -5, to: 0.5 }, 1)[0].at).not.toBe(later[0].at);
});

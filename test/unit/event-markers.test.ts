import { expect, test } from 'vitest';
import { placeMarkers, revisedPeriods } from '../../dashboard/src/lib/charts/event-markers.ts';

const paused = (time) => ({ kind: 'package_pause', business_day: time.slice(0, 10), occurred_at: `${time}+08:00` });
const revised = (business_day, change = {}) => ({
  kind: 'revision',
  business_day,
  occurred_at: '2026-06-01T12:00:00+08:00',
  packages: [],
  change,
});
const EVENTS = [paused('2026-03-01T23:59:00'), revised('2026-03-02'), paused('2026-03-02T01:00:00')];

const placed = (periods, step = 100) =>
  placeMarkers(EVENTS, periods, (index) => index * step).map(({ period, events }) => [period, events.length]);

test.each([
  ['days', ['2026-03-01', '2026-03-02', '2026-03-03'], [1, 2, 0], [1]],
  ['weeks', ['2026-02-23', '2026-03-02'], [1, 2], [1]],
  ['months', ['2026-02', '2026-03'], [0, 3], [1]],
  ['hours', ['2026-03-02T00:00:00+08:00', '2026-03-02T01:00:00+08:00'], [1, 1], []],
])('events fall in their %s, and a revision in the day that it changed', (_, periods, counts, revisedAt) => {
  expect(placed(periods)).toEqual(periods.map((period, at) => [period, counts[at]]).filter(([, count]) => count));
  expect(revisedPeriods(EVENTS, periods)).toEqual(revisedAt.map((at) => periods[at]));
});

test('markers that would touch become one', () => {
  expect(placed(['2026-03-01', '2026-03-02'], 23)).toEqual([['2026-03-01', 3]]);
});

test('a day that changed before its seal is not revised', () => {
  expect(revisedPeriods([revised('2026-03-02', null)], ['2026-03-02'])).toEqual([]);
});

import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { judgeYield, nextRunAt, resumedRunAt, retimedRunAt, retryDelay, stepPeriod } from '../../core/ladder.ts';
import { DEFAULT_RULES } from '../../core/package-rules.ts';

describe('judgeYield', () => {
  test('leaves both thresholds in the middle band', () => {
    const verdicts = [0, 4, 5, 20, 21].map((count) => judgeYield(count, DEFAULT_RULES));
    expect(verdicts).toEqual(['LOW_YIELD', 'LOW_YIELD', null, null, 'HIGH_YIELD']);
  });

  test("goes by the package's own thresholds", () => {
    const rules = { low_yield_threshold: 1, high_yield_threshold: 2 };
    expect([0, 1, 2, 3].map((count) => judgeYield(count, rules))).toEqual(['LOW_YIELD', null, null, 'HIGH_YIELD']);
  });
});

test.each([
  ['LOW_YIELD', [3, 5, 7, 14, 30, 30, 0]],
  ['HIGH_YIELD', [1, 1, 3, 5, 7, 14, 0]],
  [null, [1, 3, 5, 7, 14, 30, 0]],
])('stepPeriod on %s', (verdict, periods) => {
  expect([1, 3, 5, 7, 14, 30, 0].map((period) => stepPeriod(period, verdict))).toEqual(periods);
});

test.each([
  ['a prompt run', HOUR, 3 * DAY],
  ['a clock that was set back', -HOUR, 3 * DAY],
  ['a run that ends exactly a period later', 3 * DAY, 6 * DAY],
  ['a long outage', 100 * DAY, 102 * DAY],
])('nextRunAt after %s', (_, now, expected) => {
  expect(nextRunAt(0, 3, now)).toBe(expected);
});

test('a one-off has no next run', () => {
  expect(nextRunAt(0, 0, HOUR)).toBeNull();
});

test.each([
  ['counts from the last run', {}, 14 * DAY],
  ['counts from now before a first run', { lastScheduledAt: null }, 17 * DAY],
  ['leaves a run that is due', { planned: 9 * DAY }, 9 * DAY],
  ['plans the run after one that is under way', { planned: 9 * DAY, hasOpenTask: true }, 14 * DAY],
  ['runs a new one-off at once', { period: 0 }, 10 * DAY],
  ['plans nothing after a one-off that is under way', { period: 0, hasOpenTask: true }, null],
])('a new period %s', (_, change, expected) => {
  const schedule = { planned: 30 * DAY, period: 7, lastScheduledAt: 0, hasOpenTask: false };
  expect(retimedRunAt({ ...schedule, ...change }, 10 * DAY)).toBe(expected);
});

test.each([
  ['skips the slots that it missed', {}, false, 11 * DAY],
  ['catches up at once when asked to', {}, true, 10 * DAY],
  ['keeps a run that is still ahead', { planned: 12 * DAY }, true, 12 * DAY],
  ['owes a run that was due when it was paused', { heldAt: 2 * DAY }, false, 2 * DAY],
  ['starts its first run at once', { hasRun: false }, false, 10 * DAY],
  ['starts a one-off at once', { period: 0, heldAt: 2 * DAY }, false, 10 * DAY],
  ['starts at once when nothing was planned', { planned: null }, false, 10 * DAY],
])('a resumed source %s', (_, change, catchUp, expected) => {
  const schedule = { planned: 2 * DAY, period: 3, hasRun: true, heldAt: DAY };
  expect(resumedRunAt({ ...schedule, ...change }, 10 * DAY, catchUp)).toBe(expected);
});

test('the wait for a retry doubles up to an hour', () => {
  expect([1, 2, 3, 6, 7, 10].map((attempt) => retryDelay(attempt) / MINUTE)).toEqual([1, 2, 4, 32, 60, 60]);
});

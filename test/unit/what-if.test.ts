import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chanceOf, modelThresholds } from '../../budget/what-if/model.ts';
import { DAY } from '../../core/clock.ts';
import { judgeYield, stepPeriod } from '../../core/ladder.ts';
import { LADDER } from '../../core/vocabulary.ts';

const between = (low, high) => ({ low_yield_threshold: low, high_yield_threshold: high });
const [USUAL, FASTEST, SLOWEST, STILL] = [between(5, 20), between(0, 0), between(5000, 5000), between(0, 5000)];

const run = (day, period, passed, rest = {}) => ({
  ...{ at: day * DAY, hasSucceeded: true, period },
  ...{ listed: passed, rejected: 0, passed, ingested: passed, ...rest },
});
const source = (runs, rest = {}) => ({
  ...{ sourceId: 'a', runs, previousRunAt: null, finalPeriod: runs.at(-1).period },
  ...{ isLocked: false, hasPassCounts: true, ...rest },
});
const daily = (days, passed, rest) => Array.from({ length: days }, (_, day) => run(day, 1, passed, rest));
const ask = (histories, tried, days, rest = {}) =>
  modelThresholds(histories, { present: USUAL, tried, listingLimit: 100, endsAt: days * DAY, ...rest });
const periodsOf = ({ periods }) => periods.flatMap((row) => Array(row.source_count).fill(row.schedule_period));

/** What the scheduler would record for 90 days. `countOf` gives a run's count from the days since the one before. */
function crawl(period, thresholds, countOf) {
  const runs = [];
  for (let day = 0; day < 90; day += period) {
    runs.push(run(day, period, countOf(period, runs.length)));
    period = stepPeriod(period, judgeYield(runs.at(-1).passed, thresholds));
  }
  return source(runs, { finalPeriod: period, previousRunAt: -runs[0].period * DAY });
}

describe('for any source', () => {
  const check = (property) => fc.assert(property, { seed: 8, numRuns: 200 });
  const period = fc.constantFrom(...LADDER);
  const thresholds = fc.tuple(fc.nat(40), fc.nat(60)).map(([low, more]) => between(low, low + more));
  const counts = fc.array(fc.nat(100), { minLength: 90, maxLength: 90 });
  const recorded = (first, rules, found) => crawl(first, rules, (_, index) => found[index]);

  test('the thresholds that it ran under give back what happened', () =>
    check(
      fc.property(period, thresholds, counts, (first, present, found) => {
        const answer = ask([recorded(first, present, found)], USUAL, 90, { present });
        expect(answer.modelled_source_count).toBe(1);
        expect(answer.present).toMatchObject(answer.measured);
      }),
    ));

  test('steady supply, clear of the thresholds, is predicted exactly', () => {
    const clear = fc.constantFrom(FASTEST, SLOWEST, STILL);
    check(
      fc.property(period, fc.integer({ min: 20, max: 150 }), clear, clear, (first, perDay, present, tried) => {
        const [was, rerun] = [present, tried].map((rules) => crawl(first, rules, (days) => days * perDay));
        const question = { present, listingLimit: 5000 };
        expect(ask([was], tried, 90, question).tried).toMatchObject(ask([rerun], tried, 90, question).measured);
      }),
    );
  });

  test('no thresholds find more videos than accrued, or run more than daily', () =>
    check(
      fc.property(period, thresholds, counts, (first, tried, found) => {
        const history = recorded(first, USUAL, found);
        const last = history.runs.at(-1);
        const sinceLast = (last.passed / last.period) * (90 - last.at / DAY);
        const answer = ask([history], tried, 90);
        const { video_count, waiting_video_count, task_count } = answer.tried;
        expect(video_count + waiting_video_count).toBeLessThanOrEqual(answer.measured.video_count + sinceLast + 1);
        expect(task_count).toBeLessThanOrEqual(90);
        expect(ask([history], tried, 90)).toEqual(answer);
      }),
    ));
});

test('a slow run collects no more than the passing share of one listing', () => {
  const { tried } = ask([source(daily(30, 30, { listed: 100, rejected: 40 }))], SLOWEST, 30);
  // On days 0, 3, 8, 15 and 29.
  expect(tried).toMatchObject({ task_count: 5, video_count: 30 + 4 * 60 });
});

test('what appeared after the last replayed run is waiting, not lost', () => {
  const { tried } = ask([source(daily(20, 2))], SLOWEST, 20);
  expect(tried).toMatchObject({ task_count: 4, video_count: 32, waiting_video_count: 10 });
});

test('a backlog is kept and gives no rate', () => {
  const answer = ask([source([run(0, 7, 100), run(5, 5, 0)], { finalPeriod: 7 })], FASTEST, 12);
  expect(answer.tried.video_count).toBe(100);
  expect(answer.assumptions).toEqual(['EVEN_SUPPLY', 'RUNS_ON_TIME', 'INDEPENDENT_SOURCES', 'FIRST_RUNS_KEPT']);
});

test("the limit cuts a search's listing, and an account's only if its crawler stops there", () => {
  const slowed = (passed, listed, isAccount) =>
    ask([source(daily(60, passed, { listed }), { isAccount })], SLOWEST, 60);
  const lost = ({ measured, tried }) => measured.video_count - tried.video_count - tried.waiting_video_count;
  expect(lost(slowed(50, 55, true))).toBeLessThanOrEqual(0);
  expect(lost(slowed(50, 55, false))).toBeGreaterThan(2000);
  expect(lost(slowed(100, 100, true))).toBeGreaterThan(2000);
  expect(slowed(150, 155, true).assumptions).not.toContain('FULL_LISTINGS_ARE_LOWER_BOUNDS');
  expect(slowed(2000, 2000, true).assumptions).toContain('FULL_LISTINGS_ARE_LOWER_BOUNDS');
});

test('a listing is full only when it holds nothing that the source had written', () => {
  const assumed = (passed) => ask([source(daily(3, passed, { listed: 100, rejected: 30 }))], USUAL, 3).assumptions;
  expect(assumed(70)).toContain('FULL_LISTINGS_ARE_LOWER_BOUNDS');
  expect(assumed(25)).not.toContain('FULL_LISTINGS_ARE_LOWER_BOUNDS');
});

test('the replay waits through a pause, but not through failures', () => {
  const [before, after] = [daily(3, 30), run(10, 1, 80)];
  const paused = ask([source([...before, after])], STILL, 11);
  expect(paused.tried).toMatchObject({ task_count: 4, video_count: 170 });
  expect(paused.assumptions).toContain('PAUSES_KEPT');

  const failures = [3, 4, 5, 6, 7, 8, 9].map((day) => run(day, 1, day === 3 ? 8 : 0, { hasSucceeded: false }));
  const failed = ask([source([...before, ...failures, after])], STILL, 11);
  expect(failed.measured).toMatchObject({ task_count: 4, video_count: 178 });
  expect(failed.tried).toMatchObject({ task_count: 11, video_count: 178 });
});

test('a source is replayed only while it was running', () => {
  const runs = [run(10, 3, 60), run(13, 3, 60)];
  // On days 10 to 15: it did not run again on day 16.
  expect(ask([source(runs)], FASTEST, 90).tried.task_count).toBe(6);
});

test('a rate right at the low threshold slows some sources, as chance does', () => {
  const runs = [run(0, 1, 5), run(8, null, 40)];
  const sources = Array.from({ length: 200 }, (_, index) => source(runs, { sourceId: `s${index}`, finalPeriod: 1 }));
  const slowed = periodsOf(ask(sources, between(5, 5000), 3).tried).filter((period) => period > 1);
  expect(slowed.length).toBeGreaterThan(150);
});

test('sources that cannot be modelled are counted apart, with their measured figures', () => {
  const answer = ask(
    [
      source(daily(2, 30)),
      source([run(0, 0, 9)]),
      source(daily(2, 1), { isLocked: true }),
      source(daily(3, 2), { hasPassCounts: false }),
      source([run(0, 7, 50)]),
      source([run(0, 7, 0, { hasSucceeded: false })], { previousRunAt: -7 * DAY }),
    ],
    USUAL,
    3,
  );
  expect(answer).toMatchObject({ modelled_source_count: 1, unmodelled_source_count: 5, measured: { video_count: 60 } });
  expect(answer.left_out.map(Object.values)).toEqual([
    ['ONE_OFF', 1, 1, 9],
    ['PERIOD_LOCKED', 1, 2, 2],
    ['NOT_REPORTED', 1, 3, 6],
    ['TOO_FEW_RUNS', 2, 1, 50],
  ]);
});

test.each([
  ['binomial', [20, 0.25], 5, 3.75],
  ['binomial', [200, 0.25], 50, 37.5],
  ['poisson', [3], 3, 3],
  ['poisson', [80], 80, 80],
])('%s%j has the mean and variance of its distribution', (kind, parameters, mean, variance) => {
  const draws = Array.from({ length: 5000 }, (_, seed) => chanceOf(`s${seed}`)[kind](...parameters));
  const average = (read) => draws.reduce((sum, draw) => sum + read(draw), 0) / draws.length;
  expect(average((draw) => draw) / mean).toBeCloseTo(1, 1);
  expect(average((draw) => (draw - mean) ** 2) / variance).toBeCloseTo(1, 1);
});

import { expect, test } from 'vitest';
import { FLEETS, simulate } from '../../bench/support/simulated-fleet.ts';
import { DAY, MINUTE } from '../../core/clock.ts';
import { learn, newWatch, observe } from '../../core/silence.ts';

/** A history such as `'xx.'`: two listings with videos, and then an empty one. */
function historyOf(listings) {
  const history = { listing_weight: 0, empty_listing_weight: 0 };
  for (const mark of listings) learn(history, mark === '.');
  return history;
}

function platform() {
  const watch = newWatch();
  const turns = [];
  let now = 0;
  let sources = 0;
  /** Gives how many of the runs were held. */
  const run = (count, { past = 'xxxxxx', ...overrides }) =>
    Array.from({ length: count }).filter(() => {
      const usual = { source_id: `s${sources++}`, source_type: 'query', worker_id: 'a', leased_at: now, at: now };
      const seen = observe(watch, { ...usual, ...overrides }, historyOf(past));
      turns.push(...seen.turns);
      return seen.isHeld;
    }).length;
  return {
    watch,
    wait: (ms) => (now += ms),
    empty: (count, options = {}) => run(count, { ...options, is_empty: true }),
    results: (count, options = {}) => run(count, { ...options, is_empty: false }),
    news: () => turns.filter((turn) => !turn.is_partial).map((turn) => turn.ending ?? turn.kind),
  };
}

test.each([
  ['x', 20],
  ['xxxxxxxxxx', 12],
  ['x.x.x.x.', 30],
])('sources with the history %s are held from empty run %i on', (past, first) => {
  expect(platform().empty(100, { past })).toBe(101 - first);
});

test('new sources, barren ones and a few that keep coming back empty raise no alarm', () => {
  const { empty, news } = platform();
  empty(500, { past: '' });
  empty(500, { past: '...' });
  for (let index = 0; index < 500; index++) empty(1, { source_id: `dead ${index % 11}` });
  expect(news()).toEqual([]);
});

test('a new package of quiet topics raises no alarm once a result has shown how quiet they are', () => {
  const { empty, results, news } = platform();
  for (const streak of [6, 30]) {
    empty(streak, { past: 'x' });
    results(1, { past: 'x' });
  }
  expect(news()).toEqual([]);
});

test('a block that lets single runs through is one episode, and a run from before it ends nothing', () => {
  const { empty, results, wait, news } = platform();
  wait(MINUTE);
  for (let round = 0; round < 5; round++) {
    empty(20);
    results(2);
  }
  results(5, { leased_at: 0 });
  expect(news()).toEqual(['hold']);
  results(1);
  expect(news()).toEqual(['hold', 'results_returned']);
});

test('searches stay held while accounts work, and accounts that fall silent later join the episode', () => {
  const { empty, results, news } = platform();
  const account = { source_type: 'account' };
  empty(20);
  results(3, account);
  expect([empty(1), empty(1, account)]).toEqual([1, 0]);
  expect(empty(20, account)).toBe(10);
  results(3);
  expect([empty(1), empty(1, account), news()]).toEqual([0, 1, ['hold']]);
  results(3, account);
  expect(news()).toEqual(['hold', 'results_returned']);
});

test('a worker is held alone, though its reports come in a row, until it has been gone for two days', () => {
  const { watch, empty, results, wait, news } = platform();
  results(1, { worker_id: 'b' });
  empty(30);
  results(10, { worker_id: 'b' });
  expect(watch.episodes).toMatchObject([{ worker_id: 'a' }]);
  expect([empty(1), empty(1, { worker_id: 'b' })]).toEqual([1, 0]);
  wait(2 * DAY + MINUTE);
  results(1, { worker_id: 'b' });
  expect(news()).toEqual(['hold', 'no_more_runs']);
});

test.each(['busy', 'mixed'])('on simulated months, a %s fleet has no false alarm and misses no outage', (name) => {
  const fleet = { seed: name, ...FLEETS[name], sourceCount: 240, days: 120 };
  // After the month of imports: a new package's first runs are no evidence.
  const { falseAlarms, detections } = simulate(fleet, [35, 55, 75]);
  expect(falseAlarms).toEqual([]);
  expect(Object.values(detections).flat()).toHaveLength(9);
  expect(Math.max(...Object.values(detections).flat())).toBeLessThan(30);
});

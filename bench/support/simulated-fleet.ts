// A platform's sources, crawled on the ladder by a few workers, with the guard watching. Time is in days.
import { DAY } from '../../core/clock.ts';
import { judgeYield, stepPeriod } from '../../core/ladder.ts';
import { DEFAULT_RULES } from '../../core/package-rules.ts';
import { newWatch, observe } from '../../core/silence.ts';
import { expectedOn, pick, randomOf } from '../../server/demo/supply.ts';
import { SHAPES, supplyOf } from './simulated-sources.ts';

const WORKERS = ['a', 'b', 'c'] as const;
const BARREN_SHARE = 0.05;
const DYING_SHARE = 0.1;
const PACKAGE_SIZE = 60;
export const PACKAGES_ADDED_OVER = 30;
const RUN_DAYS = 1 / 1440;

/** New videos a day, spread evenly on a log scale. */
export const FLEETS = {
  busy: { leastPerDay: 1, mostPerDay: 100 },
  mixed: { leastPerDay: 0.02, mostPerDay: 50 },
  quiet: { leastPerDay: 0.02, mostPerDay: 1 },
};

/** Which runs list nothing, whatever there is. */
export const OUTAGES = {
  platform: () => true,
  searches: (run) => run.source_type === 'query',
  worker: (run) => run.worker_id === 'a',
};

/** A package's sources start one after another. Some never have a video, and some stop having any. */
function createSources({ seed, leastPerDay, mostPerDay, sourceCount, days }, random) {
  let addedAt = 0;
  return Array.from({ length: sourceCount }, (_, index) => {
    if (index % PACKAGE_SIZE === 0) addedAt = random() * PACKAGES_ADDED_OVER;
    const perDay = leastPerDay * (mostPerDay / leastPerDay) ** random();
    const fate = random();
    return {
      source_id: `${seed}/${index}`,
      source_type: random() < 0.7 ? 'query' : 'account',
      feed: { seed: `${seed}/${index}`, supply: supplyOf(pick(random, SHAPES), perDay, random) },
      diesAt: fate < BARREN_SHARE ? -Infinity : fate < BARREN_SHARE + DYING_SHARE ? random() * days : Infinity,
      period: 1,
      dueAt: addedAt + (index % PACKAGE_SIZE) * RUN_DAYS,
      listedAt: null,
      history: { listing_weight: 0, empty_listing_weight: 0 },
    };
  });
}

/** A first run finds a backlog, and a later one only what is new, which is the hardest case for the guard. */
function countListed(source, random) {
  const { feed, dueAt, listedAt, diesAt } = source;
  if (dueAt > diesAt) return 0;
  if (listedAt === null) return DEFAULT_RULES.listing_limit;
  let expected = 0;
  for (let day = Math.floor(listedAt); day < Math.floor(dueAt); day++) expected += expectedOn(feed, day);
  let count = 0;
  while (count < DEFAULT_RULES.listing_limit && (expected += Math.log(1 - random())) > 0) count++;
  return count;
}

/** Every run of a healthy crawler, in order. */
function* runsOf(fleet) {
  const random = randomOf('fleet', fleet.seed);
  const sources = createSources(fleet, random);
  for (let day = 0; day < fleet.days; day++) {
    for (const source of sources.filter(({ dueAt }) => dueAt < day + 1).sort((a, b) => a.dueAt - b.dueAt)) {
      const { source_id, source_type, dueAt, history } = source;
      const count = countListed(source, random);
      const worker_id = pick(random, WORKERS);
      const at = dueAt * DAY;
      yield { history, listing: { source_id, source_type, worker_id, is_empty: count === 0, leased_at: at, at } };
      source.period = stepPeriod(source.period, judgeYield(count, DEFAULT_RULES));
      source.listedAt = dueAt;
      source.dueAt += source.period;
    }
  }
}

/**
 * Gives the days of the alarms of a healthy fleet. On each of `outageDays` a copy of the guard goes through each kind of outage,
 * and `detections` has how many broken runs it took to notice: Infinity if it never did.
 */
export function simulate(fleet, outageDays) {
  const watch = newWatch();
  const detections = Object.fromEntries(Object.keys(OUTAGES).map((name) => [name, []]));
  const result = { runCount: 0, emptyCount: 0, falseAlarms: [], detections };
  const daysLeft = [...outageDays];
  let trials = [];
  for (const { listing, history } of runsOf(fleet)) {
    if (listing.at >= daysLeft[0] * DAY) {
      daysLeft.shift();
      for (const name of Object.keys(OUTAGES)) {
        trials.push({ name, watch: structuredClone(watch), histories: new Map(), brokenRuns: 0 });
      }
    }
    trials = trials.filter((trial) => {
      const isBroken = OUTAGES[trial.name](listing);
      if (isBroken) trial.brokenRuns++;
      const own = trial.histories.get(listing.source_id) ?? { ...history };
      trial.histories.set(listing.source_id, own);
      const { isHeld } = observe(trial.watch, { ...listing, is_empty: isBroken || listing.is_empty }, own);
      if (isBroken && isHeld) detections[trial.name].push(trial.brokenRuns);
      return !(isBroken && isHeld);
    });
    const { turns } = observe(watch, listing, history);
    result.runCount++;
    result.emptyCount += Number(listing.is_empty);
    if (turns.some((turn) => turn.kind === 'hold' && !turn.is_partial)) result.falseAlarms.push(listing.at / DAY);
  }
  for (const { name } of trials) detections[name].push(Infinity);
  return result;
}

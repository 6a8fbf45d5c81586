// Simulated sources, and what a crawler finds in them. Time is in days.
import { expectedOn, randomOf, uploadsOn } from '../../server/demo/supply.ts';

export const YEAR = 365;
export const SHAPES = ['steady', 'seasonal', 'bursty'];
const BACKLOG_DAYS = 30;

/** Every shape averages `perDay` over a long time. */
function supplyOf(shape, perDay, random) {
  if (shape === 'steady') return { shape, perDay };
  if (shape === 'seasonal') {
    // A peak of ten times the trough; the curve's mean height is 3/8.
    const lowPerDay = perDay / (1 + (9 * 3) / 8);
    const cycleDays = [91, 182, 365][Math.floor(random() * 3)];
    return { shape, perDay: 10 * lowPerDay, lowPerDay, cycleDays, peakDay: random() * cycleDays };
  }
  // Half of the videos come in bursts.
  const everyDays = 10 + random() * 50;
  return { shape, perDay: perDay / 2, burstPerDay: (perDay / 2) * (everyDays + 1), everyDays };
}

/** Rates are spread evenly on a log scale, and each is given to all three shapes. The rules pass 50% to 100%. */
export function createSources({ name, leastPerDay, mostPerDay }, countPerShape) {
  return SHAPES.flatMap((shape) =>
    Array.from({ length: countPerShape }, (_, index) => {
      const seed = `${name}/${shape}/${index}`;
      const random = randomOf(seed);
      const perDay = leastPerDay * (mostPerDay / leastPerDay) ** ((index + 0.5) / countPerShape);
      const feed = { seed, supply: supplyOf(shape, perDay, random) };
      const passShare = 0.5 + random() / 2;
      const startsAt = Math.floor(random() * 7);
      const uploads = Array.from({ length: BACKLOG_DAYS + YEAR }, (_, day) => uploadsOn(feed, day - BACKLOG_DAYS))
        .flat()
        .map(({ at }) => ({ at, passes: random() < passShare }));
      const rates = Array.from({ length: YEAR }, (_, day) => expectedOn(feed, day));
      return { seed, shape, startsAt, uploads, rates };
    }),
  );
}

/** Lists the newest uploads at each time that it is given, in rising order, and skips those that it has written. */
export function crawlerOf({ uploads }, listingLimit) {
  let seen = 0;
  return (at) => {
    const seenBefore = seen;
    while (uploads[seen]?.at <= at) seen++;
    const oldest = Math.max(0, seen - listingLimit);
    const run = { at, listed: seen - oldest, rejected: 0, passed: 0, daysWaited: 0 };
    for (let index = oldest; index < seen; index++) {
      if (!uploads[index].passes) run.rejected++;
      else if (index >= seenBefore) {
        run.passed++;
        run.daysWaited += at - uploads[index].at;
      }
    }
    return run;
  };
}

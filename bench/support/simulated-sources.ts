// Simulated sources, and what a crawler finds in them. Time is in days.
import { catchUpCapOf, CatchUpTracker, FIRST_PAGE_SIZE } from '../../core/catch-up.ts';
import { expectedOn, randomOf, uploadsOn } from '../../server/demo/supply.ts';

export const YEAR = 365;
export const SHAPES = ['steady', 'seasonal', 'bursty'];
const BACKLOG_DAYS = 30;

/** Every shape averages `perDay` over a long time. */
export function supplyOf(shape, perDay, random) {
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

/** A channel's first page is read, and read again with the rest if it does not reach known videos. */
function pagesFor(depth, isCatchingUp) {
  const pages = Math.max(1, Math.ceil(depth / FIRST_PAGE_SIZE));
  return isCatchingUp && pages > 1 ? pages + 1 : pages;
}

/**
 * Lists the newest uploads at each time that it is given, in rising order, and skips those that it has written. With
 * `catchesUp` it stops as the worker does on an account, and otherwise at the limit.
 */
export function crawlerOf({ uploads }, limit, { catchesUp }) {
  const cap = catchUpCapOf(limit);
  const known = new Set();
  let newest = -1;

  function depthToKnown() {
    const tracker = new CatchUpTracker({ limit, cap });
    while (!tracker.isDone && tracker.depth <= newest) tracker.add(known.has(newest - tracker.depth));
    return tracker.depth;
  }

  return (at) => {
    while (uploads[newest + 1]?.at <= at) newest++;
    const isCatchingUp = catchesUp && known.size > 0;
    const depth = isCatchingUp ? depthToKnown() : Math.min(limit, newest + 1);
    const listed = Math.min(depth, cap);
    const run = { at, listed, pages: pagesFor(depth, isCatchingUp), rejected: 0, passed: 0, daysWaited: 0 };
    for (let index = newest - listed + 1; index <= newest; index++) {
      if (!uploads[index].passes) run.rejected++;
      else if (!known.has(index)) {
        run.passed++;
        run.daysWaited += at - uploads[index].at;
      }
      known.add(index);
    }
    return run;
  };
}

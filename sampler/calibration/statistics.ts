import type { Rate } from '../contracts/calibration.ts';

/** The chance of at most `count` events in `total` trials. Terms are built as logarithms, as they underflow otherwise. */
function binomialAtMost(count: number, total: number, chance: number): number {
  let logTerm = total * Math.log1p(-chance);
  let sum = Math.exp(logTerm);
  for (let events = 1; events <= count; events++) {
    logTerm += Math.log(((total - events + 1) / events) * (chance / (1 - chance)));
    sum += Math.exp(logTerm);
  }
  return sum;
}

/** Clopper-Pearson: the highest true rate at which so few events still have the chance `risk`. */
export function upperBound(count: number, total: number, risk: number): number {
  if (count >= total) return 1;
  let [low, high] = [0, 1];
  while (high - low > 1e-10) {
    const middle = (low + high) / 2;
    if (binomialAtMost(count, total, middle) > risk) low = middle;
    else high = middle;
  }
  return high;
}

/** With its exact two-sided 95% interval. */
export function rateOf(count: number, total: number): Rate {
  return {
    count,
    total,
    rate: total === 0 ? null : count / total,
    low: 1 - upperBound(total - count, total, 0.025),
    high: upperBound(count, total, 0.025),
  };
}

export const rateAmong = <Item>(items: readonly Item[], isEvent: (item: Item) => boolean): Rate =>
  rateOf(items.filter(isEvent).length, items.length);

/** Interpolates between neighbours, as spreadsheets do. Takes values in rising order. */
export function quantile(sorted: readonly number[], share: number): number | null {
  const position = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below === undefined || above === undefined ? null : below + (above - below) * (position % 1);
}

// Splits the change of a ratio among the factors that it is made of, by the logarithmic mean Divisia index (LMDI).
import { sum } from '../collections.ts';

export interface Pair<Value> {
  before: Value;
  now: Value;
}

export const mapPair = <From, To>({ before, now }: Pair<From>, map: (value: From) => To): Pair<To> => ({
  before: map(before),
  now: map(now),
});

export interface Ratio {
  count: number;
  out_of: number;
}

/**
 * A ratio that is a cause of its own, or made of others. In a `product`, each factor is out of the count of the one
 * before it. The terms of a `sum` are all out of the same whole.
 */
export type Factor<Name> = Pair<Ratio> & ({ name: Name } | { product: Factor<Name>[] } | { sum: Factor<Name>[] });

const valueOf = ({ count, out_of }: Ratio) => count / out_of;
const changeOf = ({ before, now }: Pair<Ratio>) => valueOf(now) - valueOf(before);

/** 1, -1, or 0 if the ratio did not move, as one of nothing cannot. Equal fractions divide to the same float. */
export const directionOf = (pair: Pair<Ratio>): number =>
  pair.before.out_of > 0 && pair.now.out_of > 0 ? Math.sign(changeOf(pair)) : 0;

function logMean(pair: Pair<Ratio>): number {
  const [start, change] = [valueOf(pair.before), changeOf(pair)];
  return change === 0 ? start : change / Math.log1p(change / start);
}

/** What each cause adds to the factor's change, times `weight`. A cause that occurs twice is listed twice. */
export function attribute<Name>(factor: Factor<Name>, weight = 1): [Name, number][] {
  if ('name' in factor) return [[factor.name, weight * changeOf(factor)]];
  if ('sum' in factor) return factor.sum.flatMap((term) => attribute(term, weight));

  const [empty, alsoEmpty] = (['before', 'now'] as const).filter((range) => factor[range].count === 0);
  if (alsoEmpty) return [];
  // As a factor nears 0, its share nears the whole. Nothing reached the factors behind it, so they get none.
  const dry = empty && factor.product.find((part) => part[empty].count === 0);
  if (dry) return attribute(dry, (weight * changeOf(factor)) / changeOf(dry));
  return factor.product.flatMap((part) => attribute(part, (weight * logMean(factor)) / logMean(part)));
}

/** Whole numbers that add up to `total`, by largest remainder. The amounts must add up to within 1 of it. */
export function roundToTotal(amounts: number[], total: number): number[] {
  const rounded = amounts.map((amount) => Math.round(amount));
  const missing = total - sum(rounded);
  const step = Math.sign(missing);
  const adjusted = amounts
    .map((amount, index) => ({ index, amount, remainder: step * (amount - Math.round(amount)) }))
    .filter(({ amount }) => amount !== 0)
    .sort((a, b) => b.remainder - a.remainder)
    .slice(0, Math.abs(missing))
    .map(({ index }) => index);
  return rounded.map((amount, index) => amount + (adjusted.includes(index) ? step : 0));
}

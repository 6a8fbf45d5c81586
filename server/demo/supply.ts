import { createHash } from 'node:crypto';

/** Gives numbers from 0 up to 1. */
type Random = () => number;

/** The same parts give the same numbers, whatever else was drawn before. */
export function randomOf(...parts: (string | number)[]): Random {
  const key = JSON.stringify(parts);
  let block = Buffer.alloc(0);
  let offset = 0;
  let blocks = 0;
  return () => {
    if (offset + 6 > block.length) [block, offset] = [createHash('sha512').update(`${blocks++}${key}`).digest(), 0];
    offset += 6;
    return block.readUIntBE(offset - 6, 6) / 2 ** 48;
  };
}

export const pick = <Item>(random: Random, items: readonly [Item, ...Item[]]): Item =>
  items[Math.floor(random() * items.length)] ?? items[0];

export const between = (random: Random, low: number, high: number): number => Math.round(low + random() * (high - low));

// When a simulated source's videos appear. Pure. Time is in days from any origin, and may be negative.

export type Supply =
  | { shape: 'steady'; perDay: number }
  /** Swings from `lowPerDay` to `perDay` and back. */
  | { shape: 'seasonal'; perDay: number; lowPerDay: number; cycleDays: number; peakDay: number }
  /** Has `burstPerDay` on about one day in `everyDays`. */
  | { shape: 'bursty'; perDay: number; burstPerDay: number; everyDays: number };

interface Feed {
  /** Feeds with the same seed and supply hold the same videos. */
  seed: string;
  supply: Supply;
}

export interface Upload {
  id: string;
  at: number;
}

export function expectedOn({ seed, supply }: Feed, day: number): number {
  if (supply.shape === 'steady') return supply.perDay;
  if (supply.shape === 'bursty') {
    return randomOf(seed, 'burst', day)() * supply.everyDays < 1 ? supply.burstPerDay : supply.perDay;
  }
  const height = (1 + Math.cos((2 * Math.PI * (day - supply.peakDay)) / supply.cycleDays)) / 2;
  return supply.lowPerDay + (supply.perDay - supply.lowPerDay) * height ** 2;
}

/** One whole day's uploads, oldest first, as a Poisson process. */
export function uploadsOn(feed: Feed, day: number): Upload[] {
  const random = randomOf(feed.seed, day);
  const rate = expectedOn(feed, day);
  const gap = () => -Math.log(1 - random()) / rate;
  const uploads: Upload[] = [];
  for (let time = gap(); time < 1; time += gap()) {
    uploads.push({ id: `${feed.seed}/${day}/${uploads.length}`, at: day + time });
  }
  return uploads;
}

/** What a listing at `to` shows: the newest uploads since `from`, newest first. */
export function latestUploads(feed: Feed, { from, to }: { from: number; to: number }, limit: number): Upload[] {
  const found: Upload[] = [];
  for (let day = Math.floor(to); day >= Math.floor(from) && found.length < limit; day--) {
    const uploads = uploadsOn(feed, day).filter(({ at }) => at >= from && at <= to);
    found.push(...uploads.reverse());
  }
  return found.slice(0, limit);
}

// When a simulated source's videos appear. Pure. Time is in days from any origin, and may be negative.
import { randomOf } from './random.ts';

export type Supply =
  | { shape: 'steady'; perDay: number }
  /** Swings from `lowPerDay` to `perDay` and back. */
  | { shape: 'seasonal'; perDay: number; lowPerDay: number; cycleDays: number; peakDay: number }
  /** Has `burstPerDay` on about one day in `everyDays`. */
  | { shape: 'bursty'; perDay: number; burstPerDay: number; everyDays: number };

export interface Feed {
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

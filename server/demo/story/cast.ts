// The terms in which the story is written. Days count from the moment of loading, so history is negative.
import type { PackageRuleChanges } from '../../../core/package-rules.ts';
import { sampleAccountUrl } from '../../../core/platforms/sample-urls.ts';
import type { Platform, Priority, SchedulePeriod, SourceType } from '../../../core/vocabulary.ts';
import type { Supply } from '../supply.ts';

/** What a business rule may hold against a video. */
export const FLAWS = ['spam', 'game', 'blurred', 'unwatched', 'foreign', 'restricted'] as const;
export type Flaw = (typeof FLAWS)[number];

export interface SampleSource {
  source_type: SourceType;
  platform: Platform;
  /** A Query's text, or an account's address. */
  target: string;
  label: string;
  period: SchedulePeriod;
  /** Null for one that has no videos of its own. */
  supply: Supply | null;
  priority?: Priority;
  /** It also lists this share of the videos of another source, named by its label. */
  overlaps?: { label: string; share: number };
  /** Nearly all of its videos have this flaw. */
  flaw?: Flaw;
  /** From this day on it cannot be found. */
  goneFrom?: number;
}

export interface SamplePackage {
  name: string;
  description: string;
  sports: { categories: [string, string, string]; sources: SampleSource[] }[];
  laterEdit?: { day: number; rules: PackageRuleChanges };
}

type Extras = Pick<SampleSource, 'priority' | 'overlaps' | 'flaw' | 'goneFrom'>;

export const query = (
  platform: Platform,
  text: string,
  period: SchedulePeriod,
  supply: Supply | null,
  extras?: Extras,
): SampleSource => ({ source_type: 'query', platform, target: text, label: text, period, supply, ...extras });

export const account = (
  platform: Platform,
  name: string,
  period: SchedulePeriod,
  supply: Supply | null,
  extras?: Extras,
): SampleSource => ({
  source_type: 'account',
  platform,
  target: sampleAccountUrl(platform, name.toLowerCase().replaceAll(' ', '_')),
  label: `Sample ${name}`,
  period,
  supply,
  ...extras,
});

export const steady = (perDay: number): Supply => ({ shape: 'steady', perDay });

export const bursty = (perDay: number, burstPerDay: number): Supply => ({
  shape: 'bursty',
  perDay,
  burstPerDay,
  everyDays: 6,
});

export const seasonal = (perDay: number, cycleDays: number, peakDay: number): Supply => ({
  shape: 'seasonal',
  perDay,
  lowPerDay: perDay / 50,
  cycleDays,
  peakDay,
});

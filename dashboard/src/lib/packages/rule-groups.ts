import type { PackageRules } from '$core/package-rules';
import { ruleText } from '$lib/messages/config';

export interface Rule {
  key: Exclude<keyof PackageRules, 'business_rules' | 'search_mode'>;
  min?: number;
  max: number;
  /** A rate from 0 to 1, typed and shown as a percentage. */
  isRate?: boolean;
}

/** The Rules card, the diff and a version's page are all drawn from this. */
export const RULE_GROUPS: { title: () => string; rules: Rule[] }[] = [
  { title: ruleText.listing, rules: [{ key: 'listing_limit', min: 1, max: 5000 }] },
  {
    title: ruleText.frequency,
    rules: [
      { key: 'low_yield_threshold', max: 5000 },
      { key: 'high_yield_threshold', max: 5000 },
    ],
  },
  {
    title: ruleText.health,
    rules: [
      { key: 'max_retries', max: 10 },
      { key: 'min_ingest_rate', max: 100, isRate: true },
    ],
  },
];

export const RULES = RULE_GROUPS.flatMap(({ rules }) => rules);

// Rounded, because 0.07 * 100 is not 7 in floating point.
export const toPercent = (rate: number): number => Number((rate * 100).toPrecision(12));
export const fromPercent = (percent: number): number => Number((percent / 100).toPrecision(12));

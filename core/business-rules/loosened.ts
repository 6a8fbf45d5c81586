import type { BusinessRules } from './settings.ts';
import { BUSINESS_RULE_IDS, type BusinessRuleId } from './vocabulary.ts';

type Loosens<Value> = (before: Value, after: Value) => boolean;

const isLowered: Loosens<number | null> = (before, after) => (after ?? -Infinity) < (before ?? -Infinity);
const isRaised: Loosens<number | null> = (before, after) => (after ?? Infinity) > (before ?? Infinity);
const isSwitchedOff: Loosens<boolean> = (before, after) => before && !after;
const losesAny: Loosens<string[]> = (before, after) => before.some((item) => !after.includes(item));
const gainsAny: Loosens<string[]> = (before, after) => losesAny(after, before);

const losesText: Loosens<BusinessRules['blacklist']> = (before, after) =>
  (['words', 'patterns', 'search_in'] as const).some((list) => losesAny(before[list], after[list]));

const LOOSENS: { [Id in BusinessRuleId]: Loosens<BusinessRules[Id]> } = {
  blacklist: losesText,
  game_exclusion: losesText,
  quality: (before, after) =>
    isLowered(before.min_resolution, after.min_resolution) ||
    isLowered(before.min_duration_seconds, after.min_duration_seconds) ||
    isRaised(before.max_duration_seconds, after.max_duration_seconds),
  popularity: (before, after) =>
    isLowered(before.min_views, after.min_views) || isLowered(before.min_likes, after.min_likes),
  language: (before, after) => gainsAny(before.languages, after.languages),
  year: (before, after) => isLowered(before.from_year, after.from_year) || isRaised(before.to_year, after.to_year),
  access: (before, after) =>
    gainsAny(before.availabilities, after.availabilities) ||
    isSwitchedOff(before.reject_age_restricted, after.reject_age_restricted) ||
    isSwitchedOff(before.reject_live, after.reject_live),
};

function isLoosened<Id extends BusinessRuleId>(id: Id, before: BusinessRules[Id], after: BusinessRules[Id]): boolean {
  const keepsUnknown = before.when_unknown === 'reject' && after.when_unknown === 'pass';
  return before.enabled && (!after.enabled || keepsUnknown || LOOSENS[id](before, after));
}

/** The rules that may let a video pass which they rejected before. */
export const loosenedRules = (before: BusinessRules, after: BusinessRules): BusinessRuleId[] =>
  BUSINESS_RULE_IDS.filter((id) => isLoosened(id, before[id], after[id]));

import type { BusinessRules } from '$core/business-rules/settings';
import { BUSINESS_RULE_IDS } from '$core/business-rules/vocabulary';
import type { PackageChanges } from '$core/contracts/packages';
import type { UserName } from '$core/contracts/people';
import type { PackageSettings, UsedRuleSet } from '$core/contracts/versions';
import type { PackageRules, SearchMode } from '$core/package-rules';
import type { Platform } from '$core/vocabulary';
import { common } from '$lib/messages/common';
import { config, searchModes, settingNames } from '$lib/messages/config';
import { ruleNames } from '$lib/messages/rules';
import { platforms } from '$lib/messages/vocabulary';
import { isBusinessRule, showRule, showRuleSet, type BusinessRule } from './business-rule-text';
import { RULES, toPercent } from './rule-groups';

/** A version's settings, with its rules and each business rule beside the others. */
export type Settings = Omit<PackageSettings, 'rules'> & Omit<PackageRules, 'business_rules'> & BusinessRules;
export type Setting = keyof Settings;

const RULE_KEYS: Setting[] = ['search_mode', ...RULES.map(({ key }) => key)];

export const BASICS: Setting[] = ['name', 'owner', 'owner_user_id', 'description'];
export const ALL_SETTINGS: Setting[] = [...BASICS, ...RULE_KEYS, 'rule_set', ...BUSINESS_RULE_IDS, 'enabled_platforms'];

export const nameOf = (setting: Setting): string =>
  isBusinessRule(setting) ? ruleNames[setting]() : settingNames[setting]();

export function flatten({ rules: { business_rules, ...limits }, ...others }: PackageSettings): Settings {
  return { ...others, ...limits, ...business_rules };
}

/** What the forms edit: of the business rules, only the package's own. */
export const editableOf = (settings: PackageSettings): Settings => ({
  ...flatten(settings),
  ...settings.rule_set?.own_rules,
});

export function toChanges(typed: Partial<Settings>): PackageChanges {
  const entries = Object.entries(typed);
  const limits = entries.filter(([setting]) => RULE_KEYS.some((key) => key === setting));
  const business = entries.filter(([setting]) => isBusinessRule(setting));
  const others = entries.filter((entry) => !limits.includes(entry) && !business.includes(entry));
  const rules = { ...Object.fromEntries(limits), business_rules: Object.fromEntries(business) };
  return { ...Object.fromEntries(others), rules };
}

/** The setting that a diff names, as in `rules.max_retries`. */
export const settingOf = (field: string): Setting | undefined =>
  ALL_SETTINGS.find((setting) => [setting, `rules.${setting}`, `rules.business_rules.${setting}`].includes(field));

/** A role that may not list users learns only that one is linked. */
export function showSetting(setting: Setting | undefined, value: unknown, users: UserName[]): string {
  if (isBusinessRule(setting)) return showRule(value as BusinessRule);
  if (setting === 'rule_set') return showRuleSet(value as UsedRuleSet | null);
  if (setting === 'owner_user_id') {
    return value ? (users.find(({ user_id }) => user_id === value)?.username ?? common.yes()) : config.noUser();
  }
  if (setting === 'enabled_platforms') {
    return (value as Platform[]).map((platform) => platforms[platform]()).join(', ') || config.none();
  }
  if (setting === 'search_mode') return searchModes[value as SearchMode]();
  if (RULES.some(({ key, isRate }) => key === setting && isRate)) return `${toPercent(Number(value))}%`;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export const factsOf = (settings: Settings, users: UserName[]): [string, string][] =>
  ALL_SETTINGS.map((setting) => [nameOf(setting), showSetting(setting, settings[setting], users)]);

import type { PackageChanges } from '$core/contracts/packages';
import type { UserName } from '$core/contracts/people';
import type { PackageSettings } from '$core/contracts/versions';
import type { PackageRules } from '$core/package-rules';
import type { Platform } from '$core/vocabulary';
import { common } from '$lib/messages/common';
import { config, settingNames } from '$lib/messages/config';
import { platforms } from '$lib/messages/vocabulary';
import { RULES, toPercent } from './rule-groups';

/** A version's settings, with its rules beside the others. */
export type Settings = Omit<PackageSettings, 'rules'> & PackageRules;
export type Setting = keyof Settings;

export const BASICS: Setting[] = ['name', 'owner', 'owner_user_id', 'description'];
export const ALL_SETTINGS: Setting[] = [...BASICS, ...RULES.map(({ key }) => key), 'enabled_platforms'];

export const flatten = ({ rules, ...others }: PackageSettings): Settings => ({ ...others, ...rules });

export function toChanges(typed: Partial<Settings>): PackageChanges {
  const entries = Object.entries(typed);
  const rules = entries.filter(([setting]) => RULES.some(({ key }) => key === setting));
  const others = Object.fromEntries(entries.filter((entry) => !rules.includes(entry)));
  return rules.length > 0 ? { ...others, rules: Object.fromEntries(rules) } : others;
}

/** The setting that a diff names, as in `rules.max_retries`. */
export const settingOf = (field: string): Setting | undefined =>
  ALL_SETTINGS.find((setting) => field === setting || field === `rules.${setting}`);

/** A role that may not list users learns only that one is linked. */
export function showSetting(setting: Setting | undefined, value: unknown, users: UserName[]): string {
  if (setting === 'owner_user_id') {
    return value ? (users.find(({ user_id }) => user_id === value)?.username ?? common.yes()) : config.noUser();
  }
  if (setting === 'enabled_platforms') {
    return (value as Platform[]).map((platform) => platforms[platform]()).join(', ') || config.none();
  }
  if (RULES.some(({ key, isRate }) => key === setting && isRate)) return `${toPercent(Number(value))}%`;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export const factsOf = (settings: Settings, users: UserName[]): [string, string][] =>
  ALL_SETTINGS.map((setting) => [settingNames[setting](), showSetting(setting, settings[setting], users)]);

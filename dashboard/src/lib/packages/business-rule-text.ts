import type { BusinessRules } from '$core/business-rules/settings';
import { BUSINESS_RULE_IDS, type BusinessRuleId } from '$core/business-rules/vocabulary';
import type { UsedRuleSet } from '$core/contracts/versions';
import { formatCount } from '$lib/i18n/format';
import { wordFor } from '$lib/i18n/word-for';
import { common } from '$lib/messages/common';
import { config } from '$lib/messages/config';
import { availabilities, ruleEditor, ruleSettings, searchedFields, unknownChoices } from '$lib/messages/rule-settings';

export type BusinessRule = BusinessRules[BusinessRuleId];
export type RuleSetting = keyof typeof ruleSettings;
type Values = Partial<Record<RuleSetting, unknown>>;

const SETTINGS = Object.keys(ruleSettings) as RuleSetting[];
const VOCABULARIES: Record<string, Record<string, () => string>> = {
  search_in: searchedFields,
  availabilities,
  when_unknown: unknownChoices,
};

export const isBusinessRule = (name: unknown): name is BusinessRuleId => BUSINESS_RULE_IDS.some((id) => id === name);

export function showRuleSetting(setting: string, value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => showRuleSetting(setting, item)).join(', ') || config.none();
  if (setting === 'enabled') return value ? ruleEditor.on() : ruleEditor.off();
  if (typeof value === 'boolean') return value ? common.yes() : common.no();
  if (typeof value === 'number') return setting.endsWith('_year') ? String(value) : formatCount(value);
  return typeof value === 'string' ? wordFor(VOCABULARIES[setting] ?? {}, value) : ruleEditor.noLimit();
}

const isSet = (value: unknown) => (Array.isArray(value) ? value.length > 0 : value !== null && value !== undefined);

/** A line for each setting that is in use. */
export function showRule(rule: Values): string {
  if (!rule.enabled) return ruleEditor.off();
  return SETTINGS.filter((setting) => setting !== 'enabled' && isSet(rule[setting]))
    .map((setting) => `${ruleSettings[setting]()}: ${showRuleSetting(setting, rule[setting])}`)
    .join('\n');
}

export const showRuleSet = (set: Pick<UsedRuleSet, 'name' | 'version_number'> | null): string =>
  set ? ruleEditor.setVersion({ name: set.name, number: set.version_number }) : config.none();

export interface RuleChange {
  setting: RuleSetting;
  before?: string;
  after?: string;
  /** For a list, `before` and `after` hold only the removed and the added entries, since it may have hundreds. */
  isList: boolean;
}

/** A rule that is being switched on also shows the settings that it starts with. */
export function changesOfRule(before: Values | null, after: Values): RuleChange[] {
  const isStarting = after.enabled && !before?.enabled;
  return SETTINGS.flatMap((setting): RuleChange[] => {
    const [old, now] = [before?.[setting], after[setting]];
    const show = (value: unknown) => showRuleSetting(setting, value);
    if (!before || JSON.stringify(old) === JSON.stringify(now)) {
      return isStarting && isSet(now) ? [{ setting, after: show(now), isList: false }] : [];
    }
    if (isStarting && Array.isArray(now)) return [{ setting, after: show(now), isList: false }];
    if (Array.isArray(old) && Array.isArray(now)) {
      const only = (these: unknown[], those: unknown[]) => these.filter((entry) => !those.includes(entry));
      const [gone, come] = [only(old, now), only(now, old)].map((list) => (list.length > 0 ? show(list) : undefined));
      if (gone || come) return [{ setting, before: gone, after: come, isList: true }];
    }
    return [{ setting, before: show(old), after: show(now), isList: false }];
  });
}

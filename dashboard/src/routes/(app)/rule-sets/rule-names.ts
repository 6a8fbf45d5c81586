import type { BusinessRuleId } from '$core/business-rules/vocabulary';
import { config } from '$lib/messages/config';
import { ruleNames } from '$lib/messages/rules';

export const nameRules = (ids: BusinessRuleId[]): string =>
  ids.map((id) => ruleNames[id]()).join(', ') || config.none();

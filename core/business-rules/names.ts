import type { Translations } from '../language.ts';
import type { BusinessRuleId } from './vocabulary.ts';

/** What the dashboard and digests both call a rule. */
export const RULE_NAMES = {
  blacklist: { zh: '黑名单', en: 'Blacklist' },
  game_exclusion: { zh: '游戏排除', en: 'Game exclusion' },
  quality: { zh: '质量', en: 'Quality' },
  popularity: { zh: '热度', en: 'Popularity' },
  language: { zh: '语言', en: 'Language' },
  year: { zh: '年份', en: 'Year' },
  access: { zh: '访问', en: 'Access' },
  none: { zh: '无规则', en: 'No rule' },
} as const satisfies Record<BusinessRuleId | 'none', Translations>;

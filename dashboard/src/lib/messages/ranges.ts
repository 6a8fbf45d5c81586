import { defineMessages } from '../i18n/define-messages.ts';

export const rangeNames = defineMessages({
  today: { zh: '今天', en: 'Today' },
  yesterday: { zh: '昨天', en: 'Yesterday' },
  last_7_days: { zh: '近 7 天', en: 'Last 7 days' },
  last_14_days: { zh: '近 14 天', en: 'Last 14 days' },
  last_30_days: { zh: '近 30 天', en: 'Last 30 days' },
  last_90_days: { zh: '近 90 天', en: 'Last 90 days' },
  this_week: { zh: '本周', en: 'This week' },
  last_week: { zh: '上周', en: 'Last week' },
  this_month: { zh: '本月', en: 'This month' },
  last_month: { zh: '上月', en: 'Last month' },
  this_quarter: { zh: '本季度', en: 'This quarter' },
  last_quarter: { zh: '上季度', en: 'Last quarter' },
  custom: { zh: '自定义', en: 'Custom' },
});

import { defineMessages } from '../i18n/define-messages.ts';

export const sources = defineMessages({
  type: { zh: '抓取能力', en: 'Kind of source' },
  queryText: { zh: 'Query 原文', en: 'Query' },
  account: { zh: '账号名称', en: 'Account' },
  period: { zh: '当前调度周期', en: 'Period' },
  priority: { zh: '优先级', en: 'Priority' },
  nextRun: { zh: '下次执行时间', en: 'Next run' },
  lowYieldRuns: { zh: '连续低产次数', en: 'Low-yield streak' },
  noQueries: { zh: '还没有 Query', en: 'No Queries yet' },
  noAccounts: { zh: '还没有订阅账号', en: 'No accounts yet' },
});

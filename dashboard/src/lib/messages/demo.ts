import { defineMessages } from '../i18n/define-messages.ts';

export const demo = defineMessages({
  load: { zh: '载入样例数据', en: 'Load sample data' },
  loadHint: {
    zh: '想先看看效果？样例数据包含六个策略包及其 30 天的模拟历史，可随时一键移除。',
    en: 'To look around first, load six sample packages with 30 days of simulated history. They can be removed in one step.',
  },
  loading: {
    zh: '正在模拟样例数据：第 {day, number} 天，共 {days, number} 天',
    en: 'Simulating sample data: day {day, number} of {days, number}',
  },
  running: {
    zh: '样例策略包由模拟爬虫运行，其数据计入总量、队列和监控。',
    en: 'A simulated crawler runs the sample packages. Their figures count in totals, queues and monitoring.',
  },
  inSql: {
    zh: '所有视图都包含样例数据。如需排除，请加上条件：',
    en: 'Every view includes the sample data. To leave it out, add this condition:',
  },
  removing: { zh: '正在移除样例数据', en: 'Removing the sample data' },
  remove: { zh: '移除样例数据', en: 'Remove sample data' },
  removeQuestion: { zh: '移除样例数据？', en: 'Remove the sample data?' },
  removeEffect: {
    zh: '样例策略包连同其运行记录、视频、统计、通知和审计记录都会被删除，你对它们所做的修改也不例外。其他策略包不受影响。',
    en: 'The sample packages are deleted with their runs, videos, figures, notifications and audit records, and with any changes that you made to them. Other packages stay as they are.',
  },
  removeVerb: { zh: '移除', en: 'Remove' },
  removed: { zh: '样例数据已移除', en: 'The sample data is removed' },
});

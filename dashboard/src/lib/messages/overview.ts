import { defineMessages } from '../i18n/define-messages.ts';

export const overview = defineMessages({
  coreFigures: { zh: '核心指标', en: 'Core figures' },
  runningPackages: { zh: '运行中的策略包', en: 'Running packages' },
  needAttention: { zh: '{count, number} 个需关注', en: '{count, plural, one {# needs} other {# need}} attention' },
  activeQueries: { zh: '活跃 Query', en: 'Active Queries' },
  activeAccounts: { zh: '活跃账号', en: 'Active accounts' },
  libraryTotal: { zh: '全库累计', en: 'Library total' },
  periodsChanged: { zh: '本周动态调频', en: 'Periods changed, 7 days' },
  trend: { zh: '最近 7 天趋势', en: 'The last 7 days' },
  trendHint: { zh: '按策略包堆叠', en: 'Stacked by package' },
  measure: { zh: '统计口径', en: 'Measure' },
  noRuns: { zh: '最近 7 天暂无视频', en: 'No videos in the last 7 days' },
  noRunsHint: {
    zh: '爬虫领取任务并上报后，数据会在几秒内出现。',
    en: 'Figures appear within seconds of a crawler’s report.',
  },
  packages: { zh: '策略包列表', en: 'Strategy packages' },
  sparkline: { zh: '入库趋势', en: 'Trend' },
  welcome: { zh: '从第一个策略包开始', en: 'Start with a strategy package' },
  welcomeHint: {
    zh: '策略包是一批 Query 和账号。填写名称，导入 CSV 并发布，爬虫即可领取任务。',
    en: 'A package is a set of Queries and accounts to crawl. Name it, import a CSV and publish it, and crawlers can lease its tasks.',
  },
  welcomeViewer: {
    zh: '还没有策略包。运营或管理员新建后会显示在这里。',
    en: 'There is no package yet. It shows here once an operator or an admin creates one.',
  },
});

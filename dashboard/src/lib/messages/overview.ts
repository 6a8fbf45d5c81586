import { ATTENTION_REASON_NAMES } from '../../../../core/reason-names.ts';
import { defineMessages } from '../i18n/define-messages.ts';

export const overview = defineMessages({
  coreFigures: { zh: '核心指标', en: 'Core figures' },
  runningPackages: { zh: '运行中的策略包', en: 'Running packages' },
  needAttention: { zh: '{count, number} 个需关注', en: '{count, plural, one {# needs} other {# need}} attention' },
  activeQueries: { zh: '活跃 Query', en: 'Active Queries' },
  activeAccounts: { zh: '活跃账号', en: 'Active accounts' },
  libraryTotal: { zh: '全库累计', en: 'Library total' },
  notInLibrary: { zh: '+{count, number} 仅上报数量', en: '+{count, number} counts only' },
  periodsChanged: { zh: '本周动态调频', en: 'Periods changed, 7 days' },
  trend: { zh: '最近 7 天趋势', en: 'The last 7 days' },
  smallerSeries: { zh: '其余 {count, number} 个', en: '{count, number} more' },
  measure: { zh: '统计口径', en: 'Measure' },
  noRuns: { zh: '最近 7 天暂无视频', en: 'No videos in the last 7 days' },
  noRunsHint: {
    zh: '爬虫领取任务并上报后，数据会在几秒内出现。',
    en: 'Figures appear within seconds of a crawler’s report.',
  },
  packages: { zh: '策略包列表', en: 'Strategy packages' },
  sparkline: { zh: '入库趋势', en: 'Trend' },
  trendToday: { zh: '今日趋势', en: 'Today by hour' },
  span: { zh: '时间范围', en: 'Span' },
  last7Days: { zh: '最近 7 天', en: '7 days' },
  today: { zh: '今日', en: 'Today' },
  allTime: { zh: '累计', en: 'All time' },
  stackBy: { zh: '堆叠方式', en: 'Stack by' },
  hourInProgress: { zh: '本小时未结束', en: 'Hour in progress' },
  noRunsToday: { zh: '今日暂无视频', en: 'No videos yet today' },
  drillDown: { zh: '品类下钻', en: 'By category' },
  drillDownHint: {
    zh: '选择内容品类，下方的策略包列表和内容分布随之变化',
    en: 'Choose a category, and the packages and content below follow it',
  },
  allCategories: { zh: '全部品类', en: 'All categories' },
  noCategories: { zh: '导入 Query 或账号后，这里会显示品类', en: 'Categories appear once sources are imported' },
  categoryNotListed: { zh: '列表中没有“{name}”', en: '“{name}” is not in this list' },
  linkedQueries: { zh: '关联 Query', en: 'Linked Queries' },
  subscribedAccounts: { zh: '订阅账号', en: 'Subscribed accounts' },
  packagesIn: {
    zh: '数据只含各包在“{name}”中的部分',
    en: 'Figures are each package’s share of “{name}”',
  },
  weekChange: { zh: '入库周环比', en: 'Against the week before' },
  explainPackage: { zh: '查看“{name}”的变化原因', en: 'Why “{name}” changed' },
  ofWholePackage: { zh: '整包 {count, number}', en: 'of {count, number}' },
  tick: { zh: '选择 {name}', en: 'Select {name}' },
  tickPage: { zh: '选择本页全部', en: 'Select all on this page' },
  search: { zh: '搜索策略包或负责人', en: 'Search packages or owners' },
  onlyAbnormal: { zh: '只看异常', en: 'Only abnormal' },
  noMatch: { zh: '没有符合条件的策略包', en: 'No package matches' },
  distribution: { zh: '内容分布', en: 'Content distribution' },
  distributionHint: {
    zh: '入库视频 {count, number} 条',
    en: '{count, plural, one {# video} other {# videos}} ingested',
  },
  nothingIngested: { zh: '这段时间没有入库视频', en: 'Nothing was ingested in this span' },
  showMore: { zh: '展开更多', en: 'Show more' },
  showFewer: { zh: '收起', en: 'Show fewer' },
  noWorker: {
    zh: '还没有爬虫连接，任务不会被执行。请用“爬虫”角色的令牌启动一个爬虫。',
    en: 'No worker is connected, so no task will run. Start a crawler with a worker token.',
  },
  workerGone: {
    zh: '当前没有爬虫连接，任务不会被执行。最近一次连接在 {time}。',
    en: 'No worker is connected, so no task will run. The last was seen at {time}.',
  },
  silent: {
    zh: '{platform} 持续返回空结果，爬虫可能被封禁。',
    en: 'Runs on {platform} come back empty. A crawler may be blocked.',
  },
  rebuilding: {
    zh: '正在重建统计数据，完成前数字不完整。',
    en: 'The figures are being rebuilt, and are incomplete until that ends.',
  },
  rebuildFailing: {
    zh: '重建统计数据时出错，系统正在自动重试。恢复前数字不完整，新的上报也暂不计入。请工程师查看“维护”页面。',
    en: 'The rebuild of the figures has failed, and is being retried. Until it recovers they are incomplete, and new reports wait. An engineer can see why on the Maintenance page.',
  },
  welcome: { zh: '从第一个策略包开始', en: 'Start with a strategy package' },
  welcomeHint: {
    zh: '策略包是一批 Query 和账号。填写名称，导入 CSV 或 Excel 并发布，爬虫即可领取任务。',
    en: 'A package is a set of Queries and accounts to crawl. Name it, import a CSV or Excel file and publish it, and crawlers can lease its tasks.',
  },
  welcomeViewer: {
    zh: '还没有策略包。运营或管理员新建后会显示在这里。',
    en: 'There is no package yet. It shows here once an operator or an admin creates one.',
  },
});

export const stackings = defineMessages({
  package: { zh: '按策略包', en: 'By package' },
  category: { zh: '按内容品类', en: 'By category' },
  platform: { zh: '按渠道', en: 'By platform' },
});

export const distributionLevels = defineMessages({
  category_l1: { zh: '一级类目', en: 'Category, level 1' },
  category_l2: { zh: '二级类目', en: 'Category, level 2' },
  category_l3: { zh: '三级运动', en: 'Sport, level 3' },
  platform: { zh: '平台', en: 'Platform' },
});

export const attentionReasons = defineMessages(ATTENTION_REASON_NAMES);

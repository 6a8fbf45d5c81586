import { defineMessages } from '../i18n/define-messages.ts';

export const terms = defineMessages({
  package: { zh: '策略包', en: 'Package' },
  status: { zh: '状态', en: 'Status' },
  owner: { zh: '负责人', en: 'Owner' },
  categories: { zh: '内容品类', en: 'Categories' },
  platform: { zh: '平台', en: 'Platform' },
  queries: { zh: 'Query 数', en: 'Queries' },
  accounts: { zh: '订阅账号数', en: 'Accounts' },
  fetched: { zh: '抓回', en: 'Fetched' },
  ingested: { zh: '入库', en: 'Ingested' },
  ingestRate: { zh: '入库率', en: 'Ingest rate' },
  fetched7d: { zh: '近 7 天抓回', en: 'Fetched, 7 days' },
  ingested7d: { zh: '近 7 天入库', en: 'Ingested, 7 days' },
  ingestRate7d: { zh: '近 7 天入库率', en: 'Ingest rate, 7 days' },
  ingestedYesterday: { zh: '昨日入库', en: 'Ingested yesterday' },
  ingestedToday: { zh: '今日入库', en: 'Ingested today' },
  lastRun: { zh: '最近运行时间', en: 'Last run' },
  period: { zh: '{days} 天', en: '{days, plural, one {# day} other {# days}}' },
  oneOff: { zh: '一次性', en: 'One-off' },
});

export const packageStatuses = defineMessages({
  draft: { zh: '草稿', en: 'Draft' },
  pending: { zh: '待启动', en: 'Pending' },
  running: { zh: '运行中', en: 'Running' },
  needs_attention: { zh: '需关注', en: 'Needs attention' },
  paused: { zh: '已暂停', en: 'Paused' },
  completed: { zh: '已完成', en: 'Completed' },
  deleted: { zh: '已删除', en: 'Deleted' },
});

export const sourceStatuses = defineMessages({
  draft: { zh: '草稿', en: 'Draft' },
  pending: { zh: '待执行', en: 'Pending' },
  active: { zh: '启用', en: 'Active' },
  paused: { zh: '暂停', en: 'Paused' },
  completed: { zh: '已完成', en: 'Completed' },
  deleted: { zh: '已删除', en: 'Deleted' },
  error: { zh: '异常', en: 'Error' },
});

export const sourceTypes = defineMessages({
  query: { zh: 'Query 爬取', en: 'Queries' },
  account: { zh: '账号订阅', en: 'Accounts' },
});

export const priorities = defineMessages({
  high: { zh: '高', en: 'High' },
  normal: { zh: '普通', en: 'Normal' },
  low: { zh: '低', en: 'Low' },
});

export const platforms = defineMessages({
  youtube: { zh: 'YouTube', en: 'YouTube' },
  tiktok: { zh: 'TikTok', en: 'TikTok' },
  instagram: { zh: 'Instagram', en: 'Instagram' },
});

export const roles = defineMessages({
  viewer: { zh: '查看者', en: 'Viewer' },
  analyst: { zh: '分析师', en: 'Analyst' },
  operator: { zh: '运营', en: 'Operator' },
  engineer: { zh: '研发', en: 'Engineer' },
  admin: { zh: '管理员', en: 'Admin' },
  worker: { zh: '爬虫', en: 'Worker' },
});

export const periodName = (days: number): string => (days === 0 ? terms.oneOff() : terms.period({ days }));

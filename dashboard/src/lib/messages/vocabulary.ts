import { PLATFORM_DESCRIPTORS } from '../../../../core/platforms/index.ts';
import type { Platform } from '../../../../core/vocabulary.ts';
import { defineMessages } from '../i18n/define-messages.ts';
import { wordFor } from '../i18n/word-for.ts';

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

/** The links of a trace chain, which an engineer copies. In English they have the names that SQL has. */
export const ids = defineMessages({
  package_id: { zh: '策略包 ID', en: 'package_id' },
  version_id: { zh: '版本 ID', en: 'version_id' },
  seed_id: { zh: '抓取单元 ID', en: 'seed_id' },
  query_id: { zh: 'Query ID', en: 'query_id' },
  account_id: { zh: '账号 ID', en: 'account_id' },
  task_id: { zh: '任务 ID', en: 'task_id' },
  run_id: { zh: '运行 ID', en: 'run_id' },
  candidate_id: { zh: '候选 ID', en: 'candidate_id' },
  asset_id: { zh: '资产 ID', en: 'asset_id' },
  download_task_id: { zh: '下载任务 ID', en: 'download_task_id' },
  original_url: { zh: '原始 URL', en: 'original_url' },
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

export const platforms = defineMessages(
  Object.fromEntries(
    Object.entries(PLATFORM_DESCRIPTORS).map(([platform, { name }]) => [platform, { zh: name, en: name }]),
  ),
) as Record<Platform, () => string>;

export const roles = defineMessages({
  viewer: { zh: '查看者', en: 'Viewer' },
  analyst: { zh: '分析师', en: 'Analyst' },
  operator: { zh: '运营', en: 'Operator' },
  engineer: { zh: '研发', en: 'Engineer' },
  admin: { zh: '管理员', en: 'Admin' },
  worker: { zh: '爬虫', en: 'Worker' },
});

export const periodName = (days: number): string => (days === 0 ? terms.oneOff() : terms.period({ days }));

export const builtInActors = defineMessages({
  system: { zh: '系统', en: 'system' },
  'admin-token': { zh: '管理员令牌', en: 'admin-token' },
  'command-line': { zh: '命令行', en: 'command-line' },
  'built-in-worker': { zh: '内置爬虫', en: 'built-in-worker' },
  'sample-operator': { zh: '样例运营', en: 'sample-operator' },
  'sample-crawler': { zh: '样例爬虫', en: 'sample-crawler' },
});

export const actorName = (actor: string): string => wordFor(builtInActors, actor);

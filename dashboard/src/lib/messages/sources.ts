import { defineMessages } from '../i18n/define-messages.ts';

export const sources = defineMessages({
  searchAll: { zh: '搜索抓取单元', en: 'Search sources' },
  searchAllHint: { zh: '所有策略包中的 Query 和订阅账号', en: 'The Queries and accounts of every package' },
  type: { zh: '抓取能力', en: 'Kind of source' },
  queryText: { zh: 'Query 原文', en: 'Query' },
  queryId: { zh: 'Query ID', en: 'Query ID' },
  account: { zh: '账号名称', en: 'Account name' },
  handle: { zh: '账号标识', en: 'Handle' },
  accountUrl: { zh: '账号原始 URL', en: 'Account URL' },
  origin: { zh: '来源类型', en: 'Origin' },
  ownPackage: { zh: '所属策略包', en: 'Package' },
  period: { zh: '当前调度周期', en: 'Period' },
  priority: { zh: '优先级', en: 'Priority' },
  nextRun: { zh: '下次执行时间', en: 'Next run' },
  lastRun: { zh: '上次 {time}', en: 'Last {time}' },
  lowYieldRuns: { zh: '连续低产次数', en: 'Low-yield streak' },
  order: { zh: '按最近运行时间倒序', en: 'Latest run first' },
  deleted: { zh: '已删除的抓取单元', en: 'Deleted sources' },
  deletedHint: {
    zh: '不再调度，但它们近 7 天的运行仍计入所属策略包',
    en: 'No longer scheduled, but their runs of the last 7 days still count in their package',
  },
  noQueries: { zh: '还没有 Query', en: 'No Queries yet' },
  noAccounts: { zh: '还没有订阅账号', en: 'No accounts yet' },
  noMatch: { zh: '没有符合筛选条件的结果', en: 'Nothing matches these filters' },
  clearFilters: { zh: '清除筛选', en: 'Clear filters' },
  viewVideos: { zh: '查看视频', en: 'View videos' },
  viewDetails: { zh: '查看详情', en: 'View details' },
  latestTask: { zh: '任务 ID（最近一次）', en: 'task_id (latest)' },
  locked: { zh: '周期已锁定', en: 'Locked' },
  allStates: { zh: '全部状态', en: 'All states' },
  heldBack: { zh: '策略包已暂停或平台已关闭', en: 'Its package is paused or its platform off' },
  failedTask: { zh: '上次任务失败', en: 'Its last task failed' },
  failedTasks: { zh: '连续失败任务数', en: 'Tasks failed in a row' },
  deletedAllHint: { zh: '不再调度，历史记录保留', en: 'No longer scheduled. Their history is kept' },
  editPending: { zh: '修改待发布', en: 'Edit awaits publishing' },
  removalPending: { zh: '发布后移除', en: 'Removed on publishing' },
  copiedFrom: { zh: '复制自', en: 'Copied from' },
  replaces: { zh: '替换了', en: 'Replaces' },
  gone: {
    zh: '本策略包中没有这个抓取单元。如果它已被删除，其历史记录仍显示在下方。',
    en: 'This package has no such source. If it was deleted, its history still shows below.',
  },
});

export const sourceStates = defineMessages({
  active: { zh: '启用', en: 'Active' },
  waiting: { zh: '待执行', en: 'Waiting' },
  running: { zh: '执行中', en: 'Running' },
  error: { zh: '异常', en: 'Error' },
  paused: { zh: '暂停', en: 'Paused' },
  completed: { zh: '已完成', en: 'Completed' },
  draft: { zh: '草稿', en: 'Draft' },
  deleted: { zh: '已删除', en: 'Deleted' },
});

export const waitReasons = defineMessages({
  paused: { zh: '已暂停', en: 'Paused' },
  cooldown: { zh: '平台冷却至 {time}', en: 'Platform cools down until {time}' },
  retry_delay: { zh: '{time} 重试', en: 'Retry at {time}' },
  budget: { zh: '今日预算已无余量', en: 'No budget left for it today' },
  no_worker: { zh: '无可用爬虫', en: 'No worker' },
  queue: { zh: '排队中', en: 'In the queue' },
});

export const sourceSearches = defineMessages({
  all: { zh: '搜索 Query 或账号', en: 'Search Queries and accounts' },
  query: { zh: '搜索 Query 原文或 ID', en: 'Search Query text or ID' },
  account: { zh: '搜索账号名称、URL 或 ID', en: 'Search account name, URL or ID' },
});

export const origins = defineMessages({
  direct: { zh: '直接导入', en: 'Direct' },
  combination: { zh: '组合生成', en: 'Combined' },
});

export const categoryLevels = defineMessages({
  category_l1: { zh: '一级类目', en: 'Category, level 1' },
  category_l2: { zh: '二级类目', en: 'Category, level 2' },
  category_l3: { zh: '三级运动', en: 'Category, level 3' },
});

export const nextTask = defineMessages({
  title: { zh: '下次执行', en: 'Next planned task' },
  planned: { zh: '{time}，周期 {period}，优先级{priority}', en: '{time} · {period} · {priority} priority' },
  waiting: { zh: '待执行：{reason}', en: 'Waiting: {reason}' },
  running: { zh: '正在执行，结束后安排下次执行', en: 'Running now; the next is planned when it ends' },
  draft: { zh: '无：策略包发布后才会调度', en: 'None until the package is published' },
  paused: { zh: '无：已暂停', en: 'None while it is paused' },
  disabled: { zh: '无：策略包已暂停或平台已关闭', en: 'None while its package is paused or its platform is off' },
  none: { zh: '无：不再调度', en: 'None: it is no longer scheduled' },
});

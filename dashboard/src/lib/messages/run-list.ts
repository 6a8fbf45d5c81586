import { defineMessages } from '../i18n/define-messages.ts';

export const runList = defineMessages({
  runs: { zh: '运行记录', en: 'Runs' },
  waiting: { zh: '等待中的任务', en: 'Waiting tasks' },
  workers: { zh: '爬虫', en: 'Workers' },
  hint: { zh: '每次尝试是一次运行，按开始时间倒序', en: 'Each attempt is a run. The latest start comes first' },
  counted: { zh: '{name} {count, number}', en: '{name} {count, number}' },
  none: { zh: '没有符合条件的运行', en: 'No run matches' },
  outcome: { zh: '结果', en: 'Outcome' },
  started: { zh: '开始时间', en: 'Started' },
  finished: { zh: '结束时间', en: 'Finished' },
  duration: { zh: '耗时', en: 'Duration' },
  attempt: { zh: '第几次尝试', en: 'Attempt' },
  worker: { zh: '爬虫', en: 'Worker' },
  cause: { zh: '失败原因', en: 'Cause' },
  actions: { zh: '操作', en: 'Actions' },
  log: { zh: '日志', en: 'Log' },
  details: { zh: '详情', en: 'Details' },
  yield: {
    zh: '抓回 {fetched, number}，写库 {written, number}',
    en: '{fetched, number} fetched, {written, number} written',
  },
  leaseRanOut: {
    zh: '爬虫领取了任务，但没有按时完成，也没有续租。',
    en: 'A worker took the task, and neither finished nor renewed it in time.',
  },
  seconds: { zh: '{seconds} 秒', en: '{seconds} s' },
  minutes: { zh: '{minutes} 分 {seconds} 秒', en: '{minutes} min {seconds} s' },
  hours: { zh: '{hours, number} 小时 {minutes} 分', en: '{hours, number} h {minutes} min' },
  failedRuns: { zh: '失败的运行', en: 'Failed runs' },
  seeAll: { zh: '在运行页面查看', en: 'Open in Runs' },
});

export const runFilterText = defineMessages({
  title: { zh: '当前筛选', en: 'Filters in force' },
  remove: { zh: '移除筛选', en: 'Remove the filter' },
  samples: { zh: '样例数据', en: 'Sample data' },
  without: { zh: '不含', en: 'Left out' },
  only: { zh: '仅看', en: 'Only' },
  lease: { zh: '租约', en: 'Lease' },
  held: { zh: '爬虫持有中', en: 'Held by a worker' },
});

export const failureText = defineMessages({
  title: { zh: '失败原因分布', en: 'Failures by cause' },
  hint: { zh: '点击某一天或某个原因即可筛选', en: 'Click a day or a cause to list its runs' },
  hourlyHint: { zh: '按小时显示。点击某个原因即可筛选', en: 'By hour. Click a cause to list its runs' },
  causes: { zh: '各原因的失败次数', en: 'Causes' },
  sources: { zh: '{count, number} 个抓取单元', en: '{count, plural, one {# source} other {# sources}}' },
  rarer: { zh: '更少见的原因，未画入图中', en: 'Rarer causes, not in the chart' },
});

export const oneRun = defineMessages({
  title: { zh: '单次运行', en: 'One run' },
  notFound: { zh: '找不到这次运行', en: 'There is no such run' },
  message: { zh: '错误信息', en: 'Error message' },
  noMessage: { zh: '爬虫没有上报错误信息。', en: 'The crawler sent no message.' },
  openLog: { zh: '打开日志', en: 'Open the log' },
  leaseEnds: { zh: '租约到期', en: 'Lease ends' },
  videos: { zh: '视频', en: 'Videos' },
  ofSource: { zh: '该抓取单元最近的运行', en: 'Latest runs of this source' },
  thisRun: { zh: '当前查看', en: 'This run' },
  nextWaits: { zh: '它的任务正在等待：{reason}', en: 'Its task is waiting: {reason}' },
  recovered: { zh: '该抓取单元已于 {time} 运行成功。', en: 'This source has succeeded since, at {time}.' },
});

export const runControls = defineMessages({
  cancel: { zh: '取消运行', en: 'Cancel run' },
  cancelTitle: { zh: '取消“{source}”的这次运行？', en: 'Cancel this run of “{source}”?' },
  cancelEffect: {
    zh: '爬虫会在下次续租时停止，任务不再重试。周期性的抓取单元按原周期继续，一次性的会被暂停。',
    en: 'The worker stops when it next renews its lease, and the task is not retried. A recurring source keeps its period; a one-off source is paused.',
  },
  cancelled: { zh: '已取消。下次执行：{time}', en: 'Cancelled. The next run is at {time}' },
  cancelledAndPaused: { zh: '已取消。该抓取单元处于暂停状态', en: 'Cancelled. The source is paused' },
  retry: { zh: '重试', en: 'Retry' },
  retryAll: { zh: '重试全部符合条件的', en: 'Retry all that match' },
  retryOneTitle: { zh: '重试“{source}”？', en: 'Retry “{source}”?' },
  retryTitle: {
    zh: '重试 {count, number} 个抓取单元？',
    en: 'Retry {count, plural, one {# source} other {# sources}}?',
  },
  matched: {
    zh: '符合条件的 {runs, number} 次失败来自 {sources, number} 个抓取单元，每个最多重试一次。',
    en: '{runs, plural, one {# failed run matches} other {# failed runs match}}, of {sources, plural, one {# source} other {# sources}}. Each source is retried at most once.',
  },
  retryEffect: {
    zh: '任务立即到期，仍受平台预算和冷却的限制。',
    en: 'The task becomes due at once, within the platform’s budget and cool-down.',
  },
  skipped: { zh: '不重试：{reasons}', en: 'Not retried: {reasons}' },
  nothingToRetry: { zh: '没有可重试的。{reasons}', en: 'Nothing to retry. {reasons}' },
  retried: {
    zh: '{count, number} 个抓取单元已重新排队',
    en: '{count, plural, one {# source is} other {# sources are}} queued again',
  },
});

export const retrySkips = defineMessages({
  recovered: { zh: '{count, number} 个之后已成功', en: '{count, number} succeeded since' },
  running: { zh: '{count, number} 个正在执行', en: '{count, number} running now' },
  already_due: { zh: '{count, number} 个已在排队', en: '{count, number} already queued' },
  paused: { zh: '{count, number} 个已暂停', en: '{count, number} paused' },
  deleted: { zh: '{count, number} 个已删除', en: '{count, number} deleted' },
  over_limit: { zh: '{count, number} 个超出单次上限，请再重试一次', en: '{count, number} left for the next retry' },
});

export const waitingText = defineMessages({
  count: { zh: '共 {count, number} 个任务', en: '{count, plural, one {# task} other {# tasks}}' },
  which: { zh: '范围', en: 'Which tasks' },
  waiting: { zh: '等待中', en: 'Waiting' },
  due: { zh: '仅已到期', en: 'Only due' },
  upcoming: { zh: '含未到期', en: 'Upcoming too' },
  why: { zh: '等待原因', en: 'Why it waits' },
  notDue: { zh: '未到期', en: 'Not due yet' },
  dueAt: { zh: '到期时间', en: 'Due' },
  priority: { zh: '优先级', en: 'Priority' },
  lastFailure: { zh: '上次失败：{cause}', en: 'Last attempt: {cause}' },
  none: { zh: '没有等待中的任务', en: 'No task is waiting' },
});

export const workerText = defineMessages({
  hint: { zh: '近 7 天的运行。点击数字可查看对应的运行', en: 'Runs of the last 7 days. Each number opens its runs' },
  online: { zh: '在线', en: 'Online' },
  offline: { zh: '离线', en: 'Offline' },
  lastSeen: { zh: '最近在线 {time}', en: 'Last seen {time}' },
  serves: { zh: '领取范围', en: 'Serves' },
  holds: { zh: '持有任务', en: 'Holds' },
  since: { zh: '最早领取于 {time}', en: 'Holds a task since {time}' },
  failureRate: { zh: '失败率', en: 'Failure rate' },
  none: {
    zh: '还没有爬虫连接过。用 crawlbook worker 启动一个。',
    en: 'No worker has connected yet. Start one with crawlbook worker.',
  },
});

import { defineMessages } from '../i18n/define-messages.ts';

export const monitoringText = defineMessages({
  title: { zh: '研发技术基建监控', en: 'Monitoring' },
  schedulerLag: { zh: '日志积压 · 调度', en: 'Log lag, scheduler' },
  warehouseLag: { zh: '日志积压 · 数仓', en: 'Log lag, warehouse' },
  logSilent: { zh: '日志无响应', en: 'The log does not answer' },
  rollupAge: { zh: '汇总延迟', en: 'Age of the rollups' },
  seconds: { zh: '{count, number} 秒', en: '{count, number} s' },
  runsWaiting: { zh: '{count, number} 次运行待汇总', en: '{count, plural, one {# run waits} other {# runs wait}}' },
  dueTasks: { zh: '到期任务', en: 'Due tasks' },
  runningTasks: { zh: '执行中任务', en: 'Running tasks' },
  failedRuns: { zh: '近 7 天失败运行', en: 'Failed runs, 7 days' },
  qualityAlerts: { zh: '数据质量告警', en: 'Quality alerts' },
  unassigned: { zh: '待归属队列', en: 'Unassigned queue' },
  toHandle: { zh: '待处理', en: 'To handle' },
  workers: { zh: '爬虫', en: 'Workers' },
  worker: { zh: '爬虫', en: 'Worker' },
  lastSeen: { zh: '最近在线', en: 'Last seen' },
  noWorkers: { zh: '还没有爬虫连接过', en: 'No worker has connected yet' },
  seeUnserved: { zh: '查看', en: 'List them' },
  moreWorkers: { zh: '另有 {count, number} 个更早在线的爬虫', en: 'And {count, number} more, seen earlier' },
  failures: { zh: '按错误码的失败', en: 'Failures by code' },
  noFailures: { zh: '近 7 天没有失败的运行', en: 'No run failed in the last 7 days' },
  losses: {
    zh: 'Kafka 中累计发现 {gaps, number} 处缺口，已知数据仓库漏读 {count, number} 条上报。重新上报可补全数据，但这两个数字不会减少。',
    en: 'So far {gaps, plural, one {# gap was} other {# gaps were}} found in Kafka, and the warehouse is known to have missed {count, plural, one {# report} other {# reports}}. Reporting again mends the figures, but these counts never fall.',
  },
  seeLosses: { zh: '在收件箱查看详情', en: 'Details are in the inbox' },
  rebuildProgress: {
    zh: '{actor} 发起的重建已处理 {done, number} / {total, number} 次运行。',
    en: 'The rebuild that {actor} started has done {done, number} of {total, number} runs.',
  },
});

export const jobFailures = defineMessages({
  rebuild: {
    zh: '重建自 {time} 起已连续失败 {count, number} 次，系统会继续自动重试。排除以下原因后即可恢复：',
    en: 'The rebuild has failed {count, plural, one {once} other {# times}} since {time}. It is retried by itself, and goes on once this is mended:',
  },
  long_change: {
    zh: '一项大批量修改（例如导入或发布）自 {time} 起已连续失败 {count, number} 次，列表可能只显示其中一部分。排除以下原因后即可自动完成：',
    en: 'A large change, such as an import or a publish, has failed {count, plural, one {once} other {# times}} since {time}, so lists may show only part of it. It is retried by itself, and goes on once this is mended:',
  },
  retention: {
    zh: '删除过期数据自 {time} 起已连续失败 {count, number} 次，磁盘空间不会释放。排除以下原因后即可自动恢复：',
    en: 'Deleting expired data has failed {count, plural, one {once} other {# times}} since {time}, so no disk is freed. It is retried by itself, and goes on once this is mended:',
  },
});

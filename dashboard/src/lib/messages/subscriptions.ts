import { MEASURE_LABELS } from '../../../../core/figure-labels.ts';
import { LANGUAGE_TAGS } from '../../../../core/language.ts';
import { defineMessages } from '../i18n/define-messages.ts';
import { locale } from '../i18n/locale.ts';

export const subscriptions = defineMessages({
  hint: { zh: '只统计已结束的整天。', en: 'Only whole days count.' },
  whose: { zh: '范围', en: 'Whose' },
  mine: { zh: '我的', en: 'Mine' },
  everybody: { zh: '所有人的', en: "Everybody's" },
  none: { zh: '还没有简报或告警', en: 'No digests or alerts yet' },
  noneHint: {
    zh: '简报每天或每周发送数据、变化和原因；告警在指标越过阈值、明显下降或已保存的 SQL 查到结果时通知你。',
    en: 'A digest brings the figures, the change and its causes every day or week. An alert tells you when a figure crosses a threshold or falls, or a saved query finds something.',
  },
  digestNew: { zh: '新建简报', en: 'New digest' },
  alertNew: { zh: '新建告警', en: 'New alert' },
  editTitle: { zh: '编辑“{name}”', en: 'Edit “{name}”' },
  howOften: { zh: '发送频次', en: 'How often' },
  dayDigest: { zh: '每日简报', en: 'Daily digest' },
  weekDigest: { zh: '每周简报', en: 'Weekly digest' },
  weekday: { zh: '发送日', en: 'Sent on' },
  digestHour: { zh: '发送时间', en: 'Sent at' },
  alertHour: { zh: '每天检查时间', en: 'Checked daily at' },
  measure: { zh: '指标', en: 'Measure' },
  period: { zh: '统计范围', en: 'Over' },
  dayPeriod: { zh: '昨天', en: 'Yesterday' },
  weekPeriod: { zh: '截至昨天的 7 天', en: '7 days to yesterday' },
  condition: { zh: '触发条件', en: 'Fires when it' },
  percent: { zh: '降幅至少（%）', en: 'By at least (%)' },
  threshold: { zh: '阈值', en: 'Threshold' },
  rateThreshold: { zh: '阈值（%）', en: 'Threshold (%)' },
  watch: { zh: '告警对象', en: 'Watches' },
  aFigure: { zh: '指标', en: 'A figure' },
  aQuery: { zh: '已保存的 SQL', en: 'A saved query' },
  savedQuery: { zh: '已保存的 SQL', en: 'Saved query' },
  queryPeriodHint: {
    zh: 'Date 类型的参数 from 和 to 取统计范围，其他参数取保存的值。',
    en: 'The Date parameters from and to get the period, and the others their saved values.',
  },
  column: { zh: '字段', en: 'Column' },
  digestQueries: { zh: '附带已保存的 SQL', en: 'Saved queries to include' },
  digestQueriesHint: {
    zh: '最多 {most} 个，每个最多显示 {rows} 行、{columns} 列，不受上面的策略包限定。',
    en: 'Up to {most}, each cut to {rows} rows and {columns} columns. The packages above do not filter them.',
  },
  noQuery: { zh: '不附带', en: 'None' },
  withQueries: { zh: 'SQL：{names}', en: 'Saved queries: {names}' },
  cannotRun: { zh: 'SQL 无法运行', en: 'A query cannot be run' },
  queryFailure: { zh: '{name}：{cause}', en: '{name}: {cause}' },
  alertOnQuery: { zh: '设置告警', en: 'Alert me' },
  digestOfQuery: { zh: '加入新简报', en: 'Put in a new digest' },
  filterBy: { zh: '筛选维度', en: 'Filter by' },
  only: { zh: '限定{dimension}', en: '{dimension} to include' },
  every: { zh: '全部', en: 'All' },
  addAnother: { zh: '再添加一个…', en: 'Add another…' },
  removeFilter: { zh: '移除', en: 'Remove' },
  mailLanguage: { zh: '邮件语言', en: 'Language of e-mail' },
  addresses: { zh: '邮箱地址', en: 'E-mail addresses' },
  mailDomains: { zh: '多个地址用逗号分隔。可用域名：{domains}', en: 'Separated by commas. Allowed domains: {domains}' },
  mailListed: {
    zh: '多个地址用逗号分隔，须为管理员允许的地址。',
    en: 'Separated by commas. An admin must have allowed them.',
  },
  noMail: { zh: '管理员配置 SMTP_URL 后才能发送邮件。', en: 'No e-mail is sent until an admin sets SMTP_URL.' },
  webhooks: { zh: 'Webhook', en: 'Webhooks' },
  noWebhooks: { zh: '管理员尚未为此类通知开放 Webhook。', en: 'No admin has opened a webhook to this kind.' },
  preview: { zh: '预览', en: 'Preview' },
  daily: { zh: '每日简报，每天 {time} 发送', en: 'Digest, every day at {time}' },
  weekly: { zh: '每周简报，{day} {time} 发送', en: 'Digest, every {day} at {time}' },
  checkedAt: { zh: '每天 {time} 检查', en: 'Checked daily at {time}' },
  firing: { zh: '告警中，始于 {day}', en: 'Firing since {day}' },
  goesTo: { zh: '发送到', en: 'Goes to' },
  yourInbox: { zh: '你的收件箱', en: 'Your inbox' },
  inboxOf: { zh: '{name} 的收件箱', en: 'The inbox of {name}' },
  lastCheck: { zh: '上次检查', en: 'Last checked' },
  dayReading: { zh: '{day}：{value}', en: '{day}: {value}' },
  weekReading: { zh: '截至 {day} 的 7 天：{value}', en: '7 days to {day}: {value}' },
  usual: { zh: '平常 {value}', en: 'usually {value}' },
  lastSent: { zh: '上次发送', en: 'Last sent' },
  lastTest: { zh: '上次发送（测试）', en: 'Last sent, as a test' },
  retry: { zh: '{time} 重试', en: 'again at {time}' },
  nextDigest: { zh: '下次发送', en: 'Next digest' },
  nextCheck: { zh: '下次检查', en: 'Next check' },
  waiting: { zh: '已到时间，数据齐全后立即执行。', en: 'Due now. It goes ahead once the figures are complete.' },
  test: { zh: '立即发送测试', en: 'Send a test now' },
  testSent: { zh: '测试已发出', en: 'The test is on its way' },
  pause: { zh: '暂停', en: 'Pause' },
  resume: { zh: '恢复', en: 'Resume' },
  deleteTitle: { zh: '删除“{name}”？', en: 'Delete “{name}”?' },
  deleteEffect: {
    zh: '不再发送任何消息，包括等待重试的。收件箱中已有的通知会保留。',
    en: 'Nothing more is sent, not even what waits for a retry. What is in the inbox stays.',
  },
  deleted: { zh: '已删除', en: 'Deleted' },
});

export const conditions = defineMessages({
  fall: { zh: '比平常下降', en: 'Falls from the usual' },
  below: { zh: '低于阈值', en: 'Is below' },
  above: { zh: '高于阈值', en: 'Is above' },
  query_rows: { zh: '有任何结果', en: 'Returns any rows' },
  query_above: { zh: '字段高于阈值', en: 'Has a column above' },
  query_below: { zh: '字段低于阈值', en: 'Has a column below' },
  digest: { zh: '定期简报', en: 'Digest' },
});

export const measures = defineMessages(MEASURE_LABELS);

export const periods = defineMessages({
  day: { zh: '1 天', en: 'A day' },
  week: { zh: '7 天', en: 'A week' },
});

export const subscriptionStatuses = defineMessages({
  active: { zh: '已启用', en: 'On' },
  paused: { zh: '已暂停', en: 'Paused' },
  owner_disabled: { zh: '已停止：用户已停用', en: 'Stopped: its user is disabled' },
  packages_deleted: { zh: '已停止：策略包已删除', en: 'Stopped: its packages were deleted' },
});

export const hourName = (hour: number): string => `${String(hour).padStart(2, '0')}:00`;

/** 1 is Monday, as was 1 January 2024. */
export const weekdayName = (weekday: number): string =>
  new Date(Date.UTC(2024, 0, weekday)).toLocaleDateString(LANGUAGE_TAGS[locale.current], {
    weekday: 'long',
    timeZone: 'UTC',
  });

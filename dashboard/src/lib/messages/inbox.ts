import { defineMessages } from '../i18n/define-messages.ts';

export const inbox = defineMessages({
  hint: { zh: '通知保留 90 天', en: 'Kept for 90 days' },
  whose: { zh: '范围', en: 'Whose' },
  all: { zh: '全部', en: 'All' },
  mine: { zh: '我负责的', en: 'Mine' },
  state: { zh: '阅读状态', en: 'Read or not' },
  any: { zh: '已读和未读', en: 'Read and unread' },
  unread: { zh: '未读', en: 'Unread' },
  markRead: { zh: '标为已读', en: 'Mark as read' },
  markAllRead: { zh: '全部标为已读', en: 'Mark all as read' },
  none: { zh: '没有通知', en: 'No notifications' },
  noneHint: {
    zh: '任务失败、账号被暂停、策略包需关注或上报未计入时，相关角色和负责人会在这里收到通知。',
    en: 'When tasks fail, an account is paused, a package needs attention or reports are held back, those concerned are told here.',
  },
  accountPaused: {
    zh: '{account} 连续 3 个任务失败（{reason}），恢复前不再抓取。',
    en: '{account} failed 3 tasks in a row ({reason}), and is not crawled until it is resumed.',
  },
  heldBack: {
    zh: '{count, number} 条上报未计入：{reason}',
    en: '{count, plural, one {# report was} other {# reports were}} held back: {reason}',
  },
  tasksFailed: {
    zh: '{count, number} 个任务重试用尽后仍然失败：{reason}',
    en: '{count, plural, one {# task used up its} other {# tasks used up their}} retries: {reason}',
  },
  accountsRefused: {
    zh: '{platform} 拒绝访问 {count, number} 个账号，问题多半出在爬虫，因此不暂停这些账号。请检查 Cookie 和网络。',
    en: '{platform} refused {count, number} accounts. The crawler is the likely cause, so they are not paused. Check its cookies and network.',
  },
  refusedWorkers: { zh: '仅涉及爬虫 {workers}。', en: 'This concerns only {workers}.' },
  accountsResumed: {
    zh: '已恢复 {count, number} 个因此被暂停的账号。',
    en: '{count, plural, one {# account that it had paused was} other {# accounts that it had paused were}} resumed.',
  },
  seeFailures: { zh: '查看失败的运行', en: 'See the failed runs' },
  latest: { zh: '最近一条于 {time} 收到。', en: 'The latest came at {time}.' },
  lost: {
    zh: 'Kafka 在{reader}读取前删除了 {count, number} 条上报，请重新上报。主题 {topic}，分区与偏移量 {offsets}',
    en: 'Kafka deleted {count, plural, one {# report} other {# reports}} before the {reader} read {count, plural, one {it} other {them}}. Have the crawlers report again. Topic {topic}, partition and offsets {offsets}',
  },
  maybeLost: {
    zh: 'Kafka 主题 {topic} 被截断或重建，{reader}尚未读取的上报（如有）已丢失，请重新上报。分区与偏移量 {offsets}',
    en: 'The Kafka topic {topic} was cut short or made anew, and whatever the {reader} had yet to read is lost. Have the crawlers report again. Partition and offsets {offsets}',
  },
  lastRead: {
    zh: '缺口前读到的最后一条上报发送于 {time}。',
    en: 'The last report read before the gap was sent at {time}.',
  },
  scheduler: { zh: '调度器', en: 'scheduler' },
  warehouse: { zh: '数据仓库', en: 'warehouse' },
});

export const notificationKinds = defineMessages({
  account_paused: { zh: '账号已暂停', en: 'Account paused' },
  package_needs_attention: { zh: '策略包需关注', en: 'Package needs attention' },
  quality_alert: { zh: '数据质量告警', en: 'Data quality alert' },
  reports_lost: { zh: 'Kafka 中的上报丢失', en: 'Reports lost from Kafka' },
  tasks_failed: { zh: '任务失败', en: 'Tasks failed' },
  accounts_refused: { zh: '大量账号同时被拒绝访问', en: 'Many accounts refused together' },
  platform_silent: { zh: '平台持续返回空结果', en: 'Platform silent' },
  digest: { zh: '简报', en: 'Digests' },
  alert: { zh: '指标告警', en: 'Alerts on figures' },
  test: { zh: '测试消息', en: 'Test message' },
});

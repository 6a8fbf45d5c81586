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
    zh: '账号被暂停、策略包需关注或上报未计入时，相关角色和负责人会在这里收到通知。',
    en: 'When an account is paused, a package needs attention or reports are held back, those concerned are told here.',
  },
  accountPaused: {
    zh: '{account} 连续 3 个任务失败（{reason}），恢复前不再抓取。',
    en: '{account} failed 3 tasks in a row ({reason}), and is not crawled until it is resumed.',
  },
  heldBack: {
    zh: '{count, number} 条上报未计入：{reason}',
    en: '{count, plural, one {# report was} other {# reports were}} held back: {reason}',
  },
});

export const notificationKinds = defineMessages({
  account_paused: { zh: '账号已暂停', en: 'Account paused' },
  package_needs_attention: { zh: '策略包需关注', en: 'Package needs attention' },
  quality_alert: { zh: '数据质量告警', en: 'Data quality alert' },
  test: { zh: '测试消息', en: 'Test message' },
});

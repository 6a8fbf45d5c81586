import { defineMessages } from '../i18n/define-messages.ts';

export const shell = defineMessages({
  navigation: { zh: '主导航', en: 'Main navigation' },
  skip: { zh: '跳到正文', en: 'Skip to content' },
  overview: { zh: '首页', en: 'Overview' },
  explore: { zh: '探索', en: 'Explore' },
  ruleSets: { zh: '规则集', en: 'Rule sets' },
  boards: { zh: '看板', en: 'Boards' },
  library: { zh: '内容库', en: 'Library' },
  newPackage: { zh: '新建策略包', en: 'New package' },
  sources: { zh: '抓取单元', en: 'Sources' },
  runs: { zh: '运行', en: 'Runs' },
  trace: { zh: '追踪', en: 'Trace' },
  sql: { zh: 'SQL', en: 'SQL' },
  platforms: { zh: '平台', en: 'Platforms' },
  engineering: { zh: '研发', en: 'Engineering' },
  audit: { zh: '审计', en: 'Audit' },
  administration: { zh: '管理', en: 'Administration' },
  subscriptions: { zh: '简报与告警', en: 'Digests and alerts' },
  inbox: { zh: '收件箱', en: 'Inbox' },
  inboxUnread: { zh: '收件箱，{count, number} 条未读', en: 'Inbox, {count, number} unread' },
  ownTokens: { zh: '我的令牌', en: 'Your tokens' },
  changePassword: { zh: '修改密码', en: 'Change password' },
  apiReference: { zh: 'API 文档', en: 'API reference' },
  notForRole: { zh: '你的角色无权查看此页面', en: 'This page is not for your role' },
  notForRoleHint: {
    zh: '你的角色是{role}。此页面面向：{allowed}。如需访问，请联系管理员。',
    en: 'Your role is {role}. This page is for: {allowed}. An admin can change your role.',
  },
  theme: { zh: '外观', en: 'Theme' },
  userMenu: { zh: '用户菜单', en: 'User menu' },
  signOut: { zh: '退出登录', en: 'Sign out' },
  notifications: { zh: '通知', en: 'Notifications' },
  timeZone: { zh: '日期与时间均为新加坡时间（UTC+8）', en: 'Days and times are Singapore’s (UTC+8)' },
  notFound: { zh: '页面不存在', en: 'There is no such page' },
  backToOverview: { zh: '返回首页', en: 'Back to the overview' },
});

export const themes = defineMessages({
  system: { zh: '跟随系统', en: 'System' },
  light: { zh: '浅色', en: 'Light' },
  dark: { zh: '深色', en: 'Dark' },
});

import { defineMessages } from '../i18n/define-messages.ts';

export const shell = defineMessages({
  navigation: { zh: '主导航', en: 'Main navigation' },
  skip: { zh: '跳到正文', en: 'Skip to content' },
  overview: { zh: '首页', en: 'Overview' },
  newPackage: { zh: '新建策略包', en: 'New package' },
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

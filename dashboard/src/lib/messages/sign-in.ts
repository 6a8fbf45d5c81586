import { defineMessages } from '../i18n/define-messages.ts';

export const signInText = defineMessages({
  title: { zh: '登录', en: 'Sign in' },
  username: { zh: '用户名', en: 'Username' },
  password: { zh: '密码', en: 'Password' },
  setupNeeded: {
    zh: '还没有管理员。请打开服务器启动时打印的一次性链接来创建。',
    en: 'There is no admin yet. Open the one-time link that the server printed when it started.',
  },
  setupTitle: { zh: '创建管理员', en: 'Create the admin' },
  setupIntro: { zh: '此链接只能使用一次。', en: 'This link works only once.' },
  passwordHint: { zh: '至少 {length} 个字符', en: 'At least {length} characters' },
  repeatPassword: { zh: '再次输入密码', en: 'Repeat the password' },
  mismatch: { zh: '两次输入的密码不一致。', en: 'The two passwords differ.' },
  currentPassword: { zh: '当前密码', en: 'Current password' },
  newPassword: { zh: '新密码', en: 'New password' },
  changeEffect: { zh: '修改后，你在其他浏览器中的登录会失效。', en: 'This signs you out in every other browser.' },
  changed: { zh: '密码已修改', en: 'Your password is changed' },
});

import { defineMessages } from '../i18n/define-messages.ts';

export const signInText = defineMessages({
  title: { zh: '登录', en: 'Sign in' },
  username: { zh: '用户名', en: 'Username' },
  password: { zh: '密码', en: 'Password' },
  withCompany: { zh: '使用公司账号登录', en: 'Sign in with your company account' },
  withProvider: { zh: '使用 {name} 登录', en: 'Sign in with {name}' },
  orPassword: { zh: '或使用密码', en: 'or with a password' },
  companyAccount: { zh: '公司账号', en: 'Company account' },
  companyKeeps: {
    zh: '你通过公司账号登录，密码和角色都由公司管理。',
    en: 'You sign in through the company, which keeps your password and gives your role.',
  },
  tokensUntil: {
    zh: '你的个人令牌有效至 {time}，每次登录都会顺延。',
    en: 'Your personal tokens work until {time}. Each sign-in extends that.',
  },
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

/** By the code with which a company sign-in leads back to the sign-in page. */
export const companyRefusals = defineMessages({
  PROVIDER_DOWN: {
    zh: '公司的登录服务没有响应。请稍后再试，或使用密码登录。',
    en: 'The company’s sign-in service does not answer. Try again shortly, or use a password.',
  },
  DATABASE_DOWN: {
    zh: '数据库（Postgres）无响应，请稍后再试。',
    en: 'The database (Postgres) does not answer. Try again shortly.',
  },
  EXPIRED: {
    zh: '这次登录已超时，或是在另一个浏览器中发起的。请重新登录。',
    en: 'That sign-in took too long, or began in another browser. Start again.',
  },
  DENIED: {
    zh: '登录已取消，或被公司的登录服务拒绝。',
    en: 'The sign-in was cancelled, or the company’s sign-in service refused it.',
  },
  FAILED: {
    zh: '无法确认公司登录服务的答复。请重试；若仍然失败，管理员可在服务器日志中查到原因。',
    en: 'The answer of the company’s sign-in service could not be confirmed. Try again. If it fails again, an admin finds the cause in the server’s log.',
  },
  NO_ROLE: {
    zh: '你的公司账号在这里没有任何角色。请联系管理员开通。',
    en: 'Your company account has no role here. Ask an admin for access.',
  },
  DISABLED: { zh: '你的用户已被停用。请联系管理员。', en: 'Your user has been disabled here. Ask an admin.' },
});

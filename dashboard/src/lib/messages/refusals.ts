import { defineMessages } from '../i18n/define-messages.ts';

/** Error codes of sign-in, administration and engineering. */
export const refusals = defineMessages({
  WRONG_CREDENTIALS: { zh: '用户名或密码不正确。', en: 'The username or password is wrong.' },
  WRONG_PASSWORD: { zh: '当前密码不正确。', en: 'The current password is wrong.' },
  TOO_MANY_ATTEMPTS: {
    zh: '密码错误次数过多，请稍后再试，最长需等待 15 分钟。',
    en: 'Too many wrong passwords. Try again later: the wait is 15 minutes at most.',
  },
  SIGN_IN_BUSY: { zh: '服务器繁忙，请几秒后再试。', en: 'The server is busy. Try again in a few seconds.' },
  NOT_A_USER: { zh: '令牌不能执行此操作，请以用户身份登录。', en: 'A token cannot do this. Sign in as a user.' },
  USERNAME_TAKEN: { zh: '已有同名用户。', en: 'There is already a user of this name.' },
  LAST_ADMIN: {
    zh: '这是最后一位启用的管理员。请先指定另一位管理员。',
    en: 'This is the last enabled admin. Make another admin first.',
  },
  INVALID_SECRET: {
    zh: '密钥须为 whsec_ 加至少 24 字节的 Base64。留空则自动生成。',
    en: 'A secret is whsec_ and at least 24 bytes in Base64. Leave it empty to have one made.',
  },
  WEBHOOKS_OFF: {
    zh: '此服务器已通过 CRAWLBOOK_WEBHOOKS 关闭发送。',
    en: 'Delivery is turned off on this server by CRAWLBOOK_WEBHOOKS.',
  },
  WEBHOOK_NOT_FOUND: { zh: '该 Webhook 已被删除。', en: 'This webhook was deleted.' },
  INVALID_RANGE: { zh: '开始时间不能晚于结束时间。', en: 'The start must not be after the end.' },
  REBUILDING: { zh: '正在重建，请在结束后再校验。', en: 'A rebuild is under way. Verify once it has ended.' },
  WAREHOUSE_BUSY: {
    zh: '数据仓库仍在处理之前的上报，请稍后再试。',
    en: 'The warehouse is still working through earlier reports. Try again.',
  },
  MIGRATION_INCOMPLETE: {
    zh: '仍有上报未归属或尚未处理，完成率不到 100%。',
    en: 'Some reports are unassigned or still unread, so the rate is not 100% yet.',
  },
  SOURCE_NOT_FOUND: { zh: '该 Query 或账号不存在。', en: 'There is no such Query or account.' },
});

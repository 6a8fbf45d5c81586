import { defineMessages } from '../i18n/define-messages.ts';
import { reword } from '../i18n/word-for.ts';

export const webhooks = defineMessages({
  title: { zh: 'Webhook', en: 'Webhooks' },
  hint: { zh: '把通知发送到群聊或你自己的服务。', en: 'Send notifications to a chat or to a service of your own.' },
  none: { zh: '还没有 Webhook，通知只出现在收件箱。', en: 'No webhooks yet. Notifications go only to the inbox.' },
  add: { zh: '新建 Webhook', en: 'New webhook' },
  edit: { zh: '编辑', en: 'Edit' },
  editTitle: { zh: '编辑 {name}', en: 'Edit {name}' },
  format: { zh: '格式', en: 'Format' },
  url: { zh: '地址', en: 'URL' },
  urlHint: { zh: '保存后只显示主机部分', en: 'Once saved, only its host is shown' },
  keepHint: { zh: '留空则保持不变', en: 'Leave it empty to keep the present one' },
  secret: { zh: '签名密钥', en: 'Signing secret' },
  genericSecretHint: { zh: '留空则自动生成，并只显示一次', en: 'Leave it empty to have one made, and shown once' },
  feishuSecretHint: { zh: '机器人开启签名校验时填写', en: 'Only if the bot checks signatures' },
  renewSecret: { zh: '生成新密钥，旧密钥立即失效', en: 'Make a new secret; the old one stops at once' },
  removeSecret: { zh: '移除密钥', en: 'Remove the secret' },
  language: { zh: '消息语言', en: 'Language of the messages' },
  kinds: { zh: '通知类型', en: 'Notifications' },
  allKinds: { zh: '全部类型', en: 'All kinds' },
  openedHint: {
    zh: '勾选“简报”或“指标告警”后，任何用户都可以把自己的简报或告警发到这里。',
    en: 'With digests or alerts ticked, any user may choose to send theirs here.',
  },
  noKind: { zh: '请至少选择一种通知。', en: 'Choose at least one kind of notification.' },
  test: { zh: '发送测试', en: 'Send a test' },
  testDelivered: { zh: '测试消息已送达', en: 'The test message was delivered' },
  testFailed: { zh: '测试消息未送达：{error}', en: 'The test message was not delivered: {error}' },
  delete: { zh: '删除', en: 'Delete' },
  deleteTitle: { zh: '删除 {name}？', en: 'Delete {name}?' },
  deleteEffect: { zh: '待发送的消息和发送记录会一并删除。', en: 'Its waiting messages and its deliveries go with it.' },
  deleted: { zh: '已删除 {name}', en: 'Deleted {name}' },
  deliveries: { zh: '发送记录', en: 'Deliveries' },
  deliveriesOf: { zh: '{name} 的发送记录', en: 'Deliveries to {name}' },
  deliveriesHint: { zh: '保留 90 天', en: 'Kept for 90 days' },
  noDeliveries: { zh: '没有发送记录', en: 'No deliveries' },
  attempts: { zh: '尝试次数', en: 'Attempts' },
  answer: { zh: '最近一次响应', en: 'Last answer' },
  lastAttempt: { zh: '最近尝试', en: 'Last attempt' },
  nextAttempt: { zh: '下次尝试', en: 'Next attempt' },
});

export const webhookFormats = defineMessages({
  generic: { zh: '通用 JSON', en: 'Generic JSON' },
  feishu: { zh: '飞书', en: 'Feishu' },
  slack: { zh: 'Slack', en: 'Slack' },
});

export const deliveryStatuses = defineMessages({
  pending: { zh: '待发送', en: 'Waiting' },
  delivered: { zh: '已送达', en: 'Delivered' },
  failed: { zh: '失败', en: 'Failed' },
});

const deliveryErrors = defineMessages({
  redirected: { zh: 'HTTP {value}：不跟随重定向', en: 'HTTP {value}: redirects are not followed' },
  silent: { zh: '{value} 秒内没有响应', en: 'No answer within {value} s' },
  notSent: { zh: '无法连接：请求未发出', en: 'Cannot connect: the request was not sent' },
  unreachable: { zh: '无法连接：{value}', en: 'Cannot connect: {value}' },
  notFeishu: { zh: '响应不是飞书的格式', en: 'The answer is not one of Feishu' },
  ofFeishu: { zh: '飞书返回 {value}', en: 'Feishu {value}' },
  signIn: { zh: '邮件服务器拒绝登录', en: 'The mail server refused the sign-in' },
  noSmtp: { zh: '未配置 SMTP_URL', en: 'SMTP_URL is not set' },
  notAllowed: { zh: '不在 SMTP_ALLOWED_RECIPIENTS 中', en: 'Not in SMTP_ALLOWED_RECIPIENTS' },
  ofSmtp: { zh: '邮件服务器返回 {value}', en: 'SMTP {value}' },
  tooOld: { zh: '等待过久，不再发送', en: 'Too old to send' },
});

/** A delivery's error is stored in the English above. What the receiver itself said stays as it is. */
export const deliveryErrorText = (error: string): string =>
  reword(error, [
    [/^HTTP (\d+): redirects/, deliveryErrors.redirected],
    [/^No answer within (\S+) s$/, deliveryErrors.silent],
    [/^Cannot connect: the request/, deliveryErrors.notSent],
    [/^Cannot connect: (.+)/, deliveryErrors.unreachable],
    [/^The answer is not one of Feishu$/, deliveryErrors.notFeishu],
    [/^Feishu (.+)/s, deliveryErrors.ofFeishu],
    [/^The mail server refused the sign-in$/, deliveryErrors.signIn],
    [/^SMTP_URL is not set$/, deliveryErrors.noSmtp],
    [/^Not in SMTP_ALLOWED_RECIPIENTS$/, deliveryErrors.notAllowed],
    [/^SMTP (.+)/s, deliveryErrors.ofSmtp],
    [/^Too old to send$/, deliveryErrors.tooOld],
  ]);

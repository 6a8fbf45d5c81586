import { defineMessages } from '../../../../../dashboard/src/lib/i18n/define-messages.ts';

export const samplerShell = defineMessages({
  product: { zh: 'crawlbook 采样器', en: 'crawlbook sampler' },
  overview: { zh: '总览', en: 'Overview' },
  domains: { zh: '域名', en: 'Domains' },
  domain: { zh: '域名详情', en: 'A domain' },
  tasks: { zh: '判定任务', en: 'Tasks' },
  robots: { zh: 'robots 规则', en: 'Robots rules' },
  claims: { zh: '外部认领', en: 'Claims' },
  calibration: { zh: '阈值标定', en: 'Calibration' },
  tables: { zh: '数据表', en: 'Tables' },
  signedIn: { zh: '通过管理员令牌登录', en: 'Signed in with the admin token' },
  token: { zh: '令牌', en: 'Token' },
  tokenHint: {
    zh: '打开采样器启动时打印的链接，或填写 CRAWLBOOK_ADMIN_TOKEN。',
    en: 'Open the link that the sampler printed when it started, or give CRAWLBOOK_ADMIN_TOKEN.',
  },
  name: { zh: '你的名字', en: 'Your name' },
  nameHint: { zh: '你的改判会以这个名字记入审计。', en: 'The audit trail records your overrules under this name.' },
});

/** By the API's error code. */
export const samplerRefusals = defineMessages({
  INVALID_TOKEN: {
    zh: '令牌不正确。请使用采样器最近一次启动时打印的链接。',
    en: 'This token is wrong. Use the link that the sampler printed at its latest start.',
  },
  NOT_JUDGED: { zh: '该域名尚未判定。', en: 'This domain has not been judged.' },
  NOT_OVERRULED: { zh: '改判已被撤销。', en: 'The overrule has been undone already.' },
});

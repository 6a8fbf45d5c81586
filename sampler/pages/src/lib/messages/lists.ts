import { defineMessages } from '../../../../../dashboard/src/lib/i18n/define-messages.ts';
import { reword } from '../../../../../dashboard/src/lib/i18n/word-for.ts';

export const tasks = defineMessages({
  hint: {
    zh: '任务完成即删除，结论保存在域名规则里。',
    en: 'A task is deleted when it ends; its verdict stays with the domain.',
  },
  none: { zh: '没有待处理的任务', en: 'No task is waiting' },
  attempts: { zh: '尝试次数', en: 'Attempts' },
  created: { zh: '创建时间', en: 'Created' },
  runAt: { zh: '计划时间', en: 'Due' },
  lastError: { zh: '等待或重试的原因', en: 'Why it waits' },
  callbacks: { zh: '回调', en: 'Callbacks' },
  callbacksHint: {
    zh: '每个结论至少送达调度器一次，重启后也会继续发送。',
    en: 'Each verdict reaches the scheduler at least once, across restarts.',
  },
  noCallbackUrl: {
    zh: '未设置 SAMPLER_CALLBACK_URL，因此不发送回调。此期间得出的结论之后也不会补发。',
    en: 'SAMPLER_CALLBACK_URL is not set, so no callback is sent. Verdicts reached meanwhile are not sent later.',
  },
  waiting: { zh: '待发送', en: 'Waiting' },
  oldest: { zh: '最早一条', en: 'Oldest' },
  callbackError: { zh: '最近的错误', en: 'Last error' },
});

export const taskStates = defineMessages({
  running: { zh: '进行中', en: 'Running' },
  queued: { zh: '排队中', en: 'Queued' },
  delayed: { zh: '已延后', en: 'Delayed' },
});

export const robots = defineMessages({
  hint: { zh: '超过一天的副本在使用前会重新获取。', en: 'A copy older than a day is fetched again before it is used.' },
  none: { zh: '还没有获取过 robots.txt', en: 'No robots.txt has been fetched yet' },
  access: { zh: '抓取许可', en: 'Access' },
  rules: { zh: '规则数', en: 'Rules' },
  sitemaps: { zh: 'sitemap 数', en: 'Sitemaps' },
  fetched: { zh: '获取时间', en: 'Fetched' },
  file: { zh: '文件内容', en: 'The file' },
  emptyFile: { zh: '没有可显示的内容。', en: 'There is no text to show.' },
  userAgents: { zh: 'User-agent', en: 'User agents' },
  allow: { zh: '允许', en: 'Allowed' },
  disallow: { zh: '禁止', en: 'Forbidden' },
});

export const robotsAccess = defineMessages({
  rules: { zh: '按规则', en: 'By its rules' },
  allow_all: { zh: '没有文件，全部允许', en: 'No file, so all is allowed' },
  disallow_all: { zh: '无法读取，全部禁止', en: 'Unreadable, so all is forbidden' },
});

export const claims = defineMessages({
  hint: {
    zh: '反复判定失败的域名会被导出。外部通过 POST /v1/claims 认领，到期未回报则自动交还。',
    en: 'A domain that keeps failing is exported. An outside party claims it with POST /v1/claims, and it returns by itself when the time runs out.',
  },
  none: { zh: '当前没有被认领的域名', en: 'No domain is claimed' },
  claimant: { zh: '认领方', en: 'Claimant' },
  claimed: { zh: '认领时间', en: 'Claimed' },
  expires: { zh: '到期时间', en: 'Expires' },
  left: { zh: '剩余时间', en: 'Time left' },
  hours: { zh: '{hours, number} 小时 {minutes} 分', en: '{hours, number} h {minutes} min' },
  minutes: { zh: '{minutes} 分 {seconds} 秒', en: '{minutes} min {seconds} s' },
});

export const tables = defineMessages({
  hint: {
    zh: '每张表恰好一个写入方。本清单由 schema 代码生成。',
    en: 'Each table has exactly one writer. This list is generated from the schema’s code.',
  },
  table: { zh: '表', en: 'Table' },
  key: { zh: '键', en: 'Key' },
  suffix: { zh: '后缀', en: 'Suffix' },
  writer: { zh: '唯一写入方', en: 'Only writer' },
  purpose: { zh: '用途', en: 'Purpose' },
  page: { zh: '对应页面', en: 'Page' },
  support: { zh: '辅助表', en: 'Support' },
});

const delays = defineMessages({
  unreachable: { zh: '无法连接下载器：{value}', en: 'The downloader cannot be reached: {value}' },
  rateLimited: { zh: '下载器正在限流（429）', en: 'The downloader answered 429: rate limited' },
  failed: { zh: '下载器返回了 {value}', en: 'The downloader answered {value}' },
  misshapen: { zh: '下载器的响应格式不对', en: 'The downloader’s answer is not of the shape of /v1/render' },
  timedOut: { zh: '响应超时', en: 'no answer in time' },
  unsent: { zh: '请求失败', en: 'the request failed' },
});

/** Why a task or a callback was put off. */
export const describeDelay = (error: string): string =>
  reword(error, [
    [/^The downloader cannot be reached: (.+)/, ({ value }) => delays.unreachable({ value: describeDelay(value) })],
    [/^The downloader answered 429/, delays.rateLimited],
    [/^The downloader answered (\d+)$/, delays.failed],
    [/^The downloader's answer/, delays.misshapen],
    [/^no answer in time$/, delays.timedOut],
    [/^the request failed$/, delays.unsent],
  ]);

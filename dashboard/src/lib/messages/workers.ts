import { defineMessages } from '../i18n/define-messages.ts';

export const workers = defineMessages({
  noWorker: { zh: '无可用爬虫', en: 'No worker' },
  unservedQueries: {
    zh: '没有爬虫领取 {platform} 的 Query，{count, number} 条 Query 不会运行。',
    en: 'No worker serves {platform} Queries, so {count, plural, one {# Query} other {# Queries}} will not run.',
  },
  unservedAccounts: {
    zh: '没有爬虫领取 {platform} 的账号，{count, number} 个账号不会运行。',
    en: 'No worker serves {platform} accounts, so {count, plural, one {# account} other {# accounts}} will not run.',
  },
  unservedSource: {
    zh: '没有爬虫领取这类任务，它不会运行。',
    en: 'No worker serves this kind of source, so it will not run.',
  },
  startWorker: { zh: '请工程师启动爬虫：', en: 'Ask an engineer to start one: ' },
  configureLister: {
    zh: 'yt-dlp 无法列出这类视频，请工程师为爬虫配置列表程序（lister）：',
    en: 'yt-dlp cannot list these, so ask an engineer to configure a lister for ',
  },
});

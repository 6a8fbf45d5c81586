import { defineMessages } from '../i18n/define-messages.ts';

export const bySource = defineMessages({
  title: { zh: '{days} 各抓取单元', en: 'By source, {days}' },
  hint: { zh: '运行过的抓取单元，含已删除的', en: 'Every source that ran, deleted ones too' },
  none: { zh: '这段时间没有抓取单元运行过', en: 'No source ran in this time' },
  share: { zh: '占入库', en: 'Share of ingested' },
  failedRuns: { zh: '失败次数', en: 'Failed runs' },
  more: { zh: '显示更多', en: 'Show more' },
  fewer: { zh: '收起', en: 'Show fewer' },
});

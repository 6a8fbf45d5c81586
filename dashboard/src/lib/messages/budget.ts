import { defineMessages } from '../i18n/define-messages.ts';

export const budget = defineMessages({
  views: { zh: '预算视图', en: 'Budget views' },
  suggestions: { zh: '建议', en: 'Suggestions' },
  overlap: { zh: '重叠', en: 'Overlap' },
  forecast: { zh: '预测', en: 'Forecast' },
  'what-if': { zh: '试算', en: 'What if' },
  tryThresholds: { zh: '用历史运行试算这些阈值', en: 'Try these thresholds on past runs' },
  query: { zh: 'Query', en: 'Query' },
  account: { zh: '账号', en: 'Account' },
  dayRange: { zh: '{from} 至 {to}', en: '{from} to {to}' },
});

export const overlap = defineMessages({
  summary: { zh: '重叠概况', en: 'Overlap in total' },
  videos: { zh: '写库的视频', en: 'Videos written' },
  exclusiveVideos: { zh: '仅一个抓取单元写库', en: 'By one source only' },
  sharedVideos: { zh: '多个抓取单元写库', en: 'By several sources' },
  fullyCovered: { zh: '没有独有视频的抓取单元', en: 'Sources with nothing of their own' },
  ofSources: { zh: '共 {count, number} 个', en: 'of {count, number}' },
  title: { zh: '各抓取单元的重叠', en: 'Overlap by source' },
  hint: {
    zh: '独有：这段时间内，本策略包的其他抓取单元都没有写库的视频。范围越短，独有的显得越多；建议按 30 天比较。',
    en: 'A video is exclusive when no other source of this package wrote it in these days. Short ranges overstate that; suggestions compare 30 days.',
  },
  order: { zh: '排序', en: 'Order' },
  byShared: { zh: '重叠最多', en: 'Most shared' },
  byWritten: { zh: '写库最多', en: 'Most written' },
  exclusive: { zh: '独有', en: 'Exclusive' },
  shared: { zh: '重叠', en: 'Shared' },
  split: {
    zh: '写库 {written, number} 个，独有 {exclusive, number} 个',
    en: '{exclusive, number} of {written, number} exclusive',
  },
  coveredBy: {
    zh: '其余 {rest, number} 个中，有 {count, number} 个也来自',
    en: '{count, number} of the other {rest, number} also from',
  },
  nothingShared: { zh: '没有重叠', en: 'Shares nothing' },
  nothingWritten: { zh: '没有可比较的视频', en: 'No videos to compare' },
  uncompared: {
    zh: '有 {runs, number} 次运行只上报了数量，其 {writes, number} 次写库无法比较，未计入。',
    en: '{runs, plural, one {# run} other {# runs}} reported only counts, so {writes, plural, one {# write is} other {# writes are}} left out.',
  },
  empty: { zh: '这段时间没有写库视频', en: 'No videos were written in these days' },
  emptyHint: {
    zh: '比较重叠需要逐条上报了视频的运行。请扩大日期范围，或等抓取单元运行后再看。',
    en: 'Overlap needs runs that name their videos. Choose more days, or come back once the sources have run.',
  },
});

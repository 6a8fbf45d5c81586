import { RUN_ERROR_NAMES } from '../../../../core/reason-names.ts';
import { defineMessages } from '../i18n/define-messages.ts';

export const runs = defineMessages({
  records: { zh: '记录', en: 'Records' },
  byDay: { zh: '按天', en: 'By day' },
  byDayHint: { zh: '按业务日汇总', en: 'Summed by business day' },
  daysShown: { zh: '{from} 至 {to}，按业务日汇总', en: '{from} to {to}, summed by business day' },
  daysPaged: {
    zh: '所选范围一页显示不完，本页是其中的 {count, number} 天。其余日期请在表格下方翻页查看。',
    en: 'The range is too long for one page, which shows {count, plural, one {# day} other {# days}} of it. Turn the page under the table for the rest.',
  },
  byRun: { zh: '按次', en: 'By run' },
  byRunHint: {
    zh: '按执行时间倒序。写库是当次写下的全部视频；其中本包首次得到的才算入库，与按天汇总一致。',
    en: 'Latest first. Of what a run wrote, only what was new to the package is ingested, as in the days.',
  },
  one: { zh: '单次执行', en: 'One run' },
  day: { zh: '日期', en: 'Day' },
  count: { zh: '运行次数', en: 'Runs' },
  filtered: { zh: '过滤（未入库）', en: 'Not ingested' },
  productive: { zh: '有结果 Query', en: 'Query had results' },
  startedAt: { zh: '执行时间', en: 'Started' },
  notWritten: { zh: '未写库', en: 'Not written' },
  written: { zh: '写库', en: 'Written' },
  writeRate: { zh: '写库率', en: 'Write rate' },
  period: { zh: '当次调度周期', en: 'Period' },
  decision: { zh: '调频结果', en: 'Period change' },
  status: { zh: '执行状态', en: 'Status' },
  videos: { zh: '本次入库视频', en: 'This run’s videos' },
  viewIngested: { zh: '查看入库的 {count, number} 条', en: 'View {count, number} ingested' },
  viewDuplicates: {
    zh: '另有 {count, number} 条本包已有',
    en: 'and {count, plural, one {# duplicate} other {# duplicates}}',
  },
  viewFetched: { zh: '查看抓回的 {count, number} 条', en: 'View {count, number} fetched' },
  listingCapped: { zh: '触及上限', en: 'Hit the cap' },
  listingCappedHint: { zh: '较早的新视频未列出', en: 'Older new videos were left out' },
  countsOnly: { zh: '仅上报数量', en: 'Counts only' },
  none: { zh: '还没有任务记录', en: 'No runs to show' },
});

export const runStatuses = defineMessages({
  running: { zh: '执行中', en: 'Running' },
  filtered: { zh: '下载中', en: 'Downloading' },
  succeeded: { zh: '成功', en: 'Succeeded' },
  failed: { zh: '失败', en: 'Failed' },
  cancelled: { zh: '已取消', en: 'Cancelled' },
  released: { zh: '已交回', en: 'Handed back' },
  voided: { zh: '已作废', en: 'Voided' },
});

export const decisions = defineMessages({
  sped_up: { zh: '升频至 {period}', en: 'Sped up to {period}' },
  slowed_down: { zh: '降频至 {period}', en: 'Slowed to {period}' },
  unchanged: { zh: '保持 {period}', en: 'Kept at {period}' },
});

export const breakdown = defineMessages({
  title: { zh: '详细过滤原因', en: 'Filter reasons' },
  step: { zh: '处理顺序', en: 'In processing order' },
  count: { zh: '数量', en: 'Videos' },
  share: { zh: '占抓回量', en: 'Of fetched' },
  rulesTotal: { zh: '业务过滤合计', en: 'Business rules, in all' },
  noReason: { zh: '未注明原因', en: 'No reason given' },
  allPassed: { zh: '全部通过', en: 'All passed' },
  notDetailed: { zh: '尚未接入明细', en: 'Details not reported' },
  not_reported: {
    zh: '尚未接入明细：爬虫只上报了数量，不估算规则级原因。',
    en: 'Details not reported: the crawler sent only counts, and no reason is estimated.',
  },
  partial: {
    zh: '其中 {count, number} 条抓回尚未接入明细，不估算其原因。',
    en: 'Details were not reported for {count, number} of the fetched videos, and no reason is estimated for them.',
  },
});

const runErrors = defineMessages(RUN_ERROR_NAMES);

/** Crawlers may send codes of their own, which show as they are. */
export const runErrorName = (code: string): string => new Map(Object.entries(runErrors)).get(code)?.() ?? code;

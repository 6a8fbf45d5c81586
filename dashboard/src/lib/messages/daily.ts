import { defineMessages } from '../i18n/define-messages.ts';

export const daily = defineMessages({
  chart: { zh: '每日入库', en: 'Ingested by day' },
  fetchedChart: { zh: '每日抓回', en: 'Fetched by day' },
  summary: { zh: '数据概览', en: 'Daily figures' },
  ingested7d: { zh: '7 天入库视频', en: 'Ingested, 7 days' },
  ingestedYesterday: { zh: '昨日入库视频', en: 'Ingested yesterday' },
  todaySoFar: { zh: '今日当前值', en: 'Today so far' },
  dayOverDay: { zh: '日环比', en: 'Day over day, yesterday' },
  dayOverDayNote: {
    zh: '{before, number} → {yesterday, number}',
    en: '{before, number} → {yesterday, number}',
  },
  productive: { zh: '有结果 Query', en: 'Queries with results' },
  productiveNote: { zh: '今日', en: 'Today' },
  productiveRate: { zh: '有结果 Query 率', en: 'Result rate' },
  chartHint: {
    zh: '按平台堆叠；点击日期查看当天随机入库视频和各抓取单元',
    en: 'Stacked by platform. Click a day for its videos and sources',
  },
  rangeCut: {
    zh: '只显示所选范围的前 {count, number} 天。调整开始日期可查看之后的日期。',
    en: 'Only the first {count, number} days of this range are shown. Move its start to see later ones.',
  },
  sample: { zh: '{day}随机入库视频', en: 'Random videos of {day}' },
  noVideos: { zh: '当天没有入库视频', en: 'No video was ingested that day' },
  noDetail: { zh: '尚未接入明细', en: 'Videos not reported' },
  noDetailHint: { zh: '当天的入库来自只上报数量的爬虫。', en: 'That day’s reports had counts only.' },
  drawAgain: { zh: '换一批', en: 'Draw again' },
  allVideos: { zh: '当天全部视频', en: 'All videos of this day' },
  openDay: { zh: '查看当天的视频和各抓取单元', en: 'Open this day’s videos and sources' },
  close: { zh: '关闭', en: 'Close' },
  revisions: { zh: '{day}修订记录', en: 'Revisions of {day}' },
  revisionsHint: { zh: '当天数据在固化后发生了变化。', en: 'This day’s figures changed after it was sealed.' },
  noRevisions: { zh: '当天没有修订记录', en: 'This day has no revision' },
  figure: { zh: '指标', en: 'Figure' },
  beforeRevision: { zh: '修订前', en: 'Before' },
  afterRevision: { zh: '修订后', en: 'After' },
  list: { zh: '日期列表', en: 'Days' },
  day: { zh: '日期', en: 'Day' },
  runs: { zh: '运行次数', en: 'Runs' },
  changes: { zh: '动态频控变化', en: 'Changed periods' },
  changesHint: {
    zh: '产出低的抓取单元自动放慢，产出高的自动加快',
    en: 'Sources that yield little slow down, and those that yield much speed up',
  },
  noChanges: { zh: '这段时间没有频率变化', en: 'No period changed in these days' },
  changedAt: { zh: '变化时间', en: 'When' },
  source: { zh: 'Query 或账号', en: 'Query or account' },
  before: { zh: '变化前频率', en: 'Before' },
  after: { zh: '变化后频率', en: 'After' },
  reason: { zh: '变化原因', en: 'Reason' },
  ruleVersion: { zh: '规则版本', en: 'Rule version' },
  manual: { zh: '是否人工覆盖', en: 'Manual' },
});

export const changeReasons = defineMessages({
  LOW_YIELD: { zh: '低产', en: 'Low yield' },
  HIGH_YIELD: { zh: '高产', en: 'High yield' },
  REVERT: { zh: '撤销自动调频', en: 'Reverted' },
  CRAWLER_FAULT: { zh: '爬虫故障，撤销降频', en: 'Restored: crawler fault' },
  RULE_LOOSENED: { zh: '规则放宽，撤销降频', en: 'Restored: rule loosened' },
  MANUAL: { zh: '人工调整', en: 'Changed by hand' },
});

export const revisionCauses = defineMessages({
  late_report: { zh: '迟到上报', en: 'Late report' },
  correction: { zh: '更正', en: 'Correction' },
  backfill: { zh: '数据回补', en: 'Backfill' },
  undo: { zh: '撤销回补', en: 'Backfill undone' },
  rebuild: { zh: '重建', en: 'Rebuild' },
});

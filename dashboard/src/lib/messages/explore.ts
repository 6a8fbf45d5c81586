import { DIMENSION_LABELS, MEASURE_LABELS } from '../../../../core/figure-labels.ts';
import { defineMessages } from '../i18n/define-messages.ts';

export const explore = defineMessages({
  weekOf: { zh: '{day}当周', en: 'Week of {day}' },
  comparison: { zh: '对比', en: 'Comparison' },
  compareFrom: { zh: '对比期开始日期', en: 'Compare from' },
  compareTo: { zh: '对比期结束日期', en: 'Compare to' },
  against: { zh: '{range}，对比 {compare}。', en: '{range}, against {compare}.' },
  alone: { zh: '{range}。', en: '{range}.' },
  unfinished: { zh: '今天尚未结束。', en: 'Today is not over.' },
  cut: {
    zh: '今天尚未结束，因此 {day}也只统计到 {time}。',
    en: 'Today is not over, so {day} also counts only until {time}.',
  },
  lengthsDiffer: {
    zh: '两段时间长度不同：{days, number} 天对 {compared, number} 天。',
    en: 'They differ in length: {days, plural, one {# day} other {# days}} against {compared, number}.',
  },
  nothingToCompare: {
    zh: '对比期尚未开始或超出可查范围，因此不做对比。',
    en: 'The comparison has not begun or lies too far back, so nothing is compared.',
  },
  explain: { zh: '入库量为何变化？', en: 'Why did ingested change?' },
  ofWholePackage: { zh: '（整个策略包）', en: '(in the whole package)' },
  ofAllPackages: { zh: '（全部策略包，不筛选）', en: '(in all packages, unfiltered)' },
  filters: { zh: '筛选', en: 'Filters' },
  removeFilter: { zh: '移除筛选', en: 'Remove the filter' },
  clearFilters: { zh: '清除筛选', en: 'Clear filters' },
  reset: { zh: '恢复默认视图', en: 'Back to the default view' },
  measures: { zh: '指标', en: 'Measures' },
  allMeasures: { zh: '全部指标', en: 'All measures' },
  fewerMeasures: { zh: '主要指标', en: 'Main measures' },
  overTime: { zh: '{measure}趋势', en: '{measure} over time' },
  interval: { zh: '时间粒度', en: 'Interval' },
  zoomHint: { zh: '点击或拖选可放大', en: 'Click or drag to zoom in' },
  periodUnfinished: { zh: '尚未结束', en: 'Not over yet' },
  periodCut: { zh: '不完整', en: 'Partly in the range' },
  until: { zh: '{days}，截至 {time}', en: '{days} until {time}' },
  noRuns: { zh: '这段时间没有符合条件的运行', en: 'No runs match in these days' },
  breakdown: { zh: '细分方式', en: 'Breakdown' },
  leaderboards: { zh: '排行榜', en: 'Leaderboards' },
  pivot: { zh: '透视表', en: 'Pivot' },
  filterHint: { zh: '点击一行，即可筛选其余内容', en: 'Click a row to filter everything else' },
  order: { zh: '排序', en: 'Order' },
  change: { zh: '变化', en: 'Change' },
  changePercent: { zh: '变化率', en: 'Change, %' },
  share: { zh: '占比', en: 'Share' },
  seeMore: { zh: '查看全部 {count, number} 个', en: 'See all {count, number}' },
  seeFirst: { zh: '查看前 {count, number} 个', en: 'See the first {count, number}' },
  allLeaderboards: { zh: '返回全部排行榜', en: 'Back to all leaderboards' },
  search: { zh: '在这些行中搜索', en: 'Search these rows' },
  noMatch: { zh: '没有匹配的行', en: 'No row matches' },
  pivotTitle: { zh: '{measure}透视表', en: '{measure}, pivoted' },
  rows: { zh: '行', en: 'Rows' },
  subrows: { zh: '再按', en: 'Then by' },
  columns: { zh: '列', en: 'Columns' },
  nothing: { zh: '无', en: 'Nothing' },
  total: { zh: '合计', en: 'Total' },
  tooManyCells: { zh: '透视表太大', en: 'This pivot is too large' },
  tooManyCellsHint: {
    zh: '共有 {count, number} 个单元格，上限为 {max, number} 个。请添加筛选、缩短日期范围或改用更粗的维度。',
    en: 'It has {count, number} cells, and the limit is {max, number}. Add a filter, shorten the range or choose a coarser dimension.',
  },
  alertMe: { zh: '设置告警', en: 'Alert me' },
  download: { zh: '下载', en: 'Download' },
  downloadName: { zh: '探索-{part}-{from}-{to}', en: 'Explore-{part}-{from}-{to}' },
  downloadBy: { zh: '按什么分行', en: 'One row for each' },
  downloadPivot: { zh: '透视表的单元格', en: 'Cell of the pivot' },
  downloadHint: {
    zh: '包含全部指标，使用当前的日期范围、对比和筛选。超过 {max, number} 行的部分合并为一行。',
    en: 'With every measure, and the page’s range, comparison and filters. Rows past {max, number} are summed in one.',
  },
  format: { zh: '格式', en: 'Format' },
});

export const comparisons = defineMessages({
  before: { zh: '对比上一时段', en: 'Against the period before' },
  chosen: { zh: '对比指定时段', en: 'Against a chosen period' },
  none: { zh: '不对比', en: 'No comparison' },
});

export const intervals = defineMessages({
  hour: { zh: '小时', en: 'Hour' },
  day: { zh: '天', en: 'Day' },
  week: { zh: '周', en: 'Week' },
  month: { zh: '月', en: 'Month' },
});

export const orders = defineMessages({
  largest: { zh: '最大', en: 'Largest' },
  rise: { zh: '增长最多', en: 'Rose most' },
  fall: { zh: '下降最多', en: 'Fell most' },
});

export const dimensionNames = defineMessages(DIMENSION_LABELS);
export const measureNames = defineMessages(MEASURE_LABELS);

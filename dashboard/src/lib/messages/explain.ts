import { defineMessages } from '../i18n/define-messages.ts';

export const explainText = defineMessages({
  title: { zh: '变化原因', en: 'Why it changed' },
  allPackages: { zh: '全部策略包', en: 'All packages' },
  against: { zh: '对比', en: 'against' },
  compareFrom: { zh: '对比期开始日期', en: 'First day to compare with' },
  compareTo: { zh: '对比期结束日期', en: 'Last day to compare with' },
  justBefore: { zh: '改为对比前一时段', en: 'Compare with the days just before' },
  openPackage: { zh: '打开策略包', en: 'Open the package' },
  ranges: { zh: '{now}，对比 {before}。', en: '{now}, against {before}.' },
  unfinished: {
    zh: '今天还没有结束，所以另一时段也只计到 {day} {time} 之前开始的运行。',
    en: 'Today is not over, so the other range also counts only the runs that had started by {time} on {day}.',
  },
  unequal: {
    zh: '两个时段的天数不同（{now, number} 天对 {before, number} 天），这一差别会体现在运行次数中。',
    en: 'The ranges differ in length, {now, number} against {before, plural, one {# day} other {# days}}, which shows in the number of runs.',
  },
  waterfall: { zh: '变化的构成', en: 'What makes up the change' },
  noParts: { zh: '没有需要解释的变化', en: 'There is no change to explain' },
  noPartsHint: {
    zh: '运行次数、单次抓回量和各环节的通过率都没有改变入库量。可以换一个时段看看。',
    en: 'Neither the runs, their size nor any pass rate moved the ingested videos. Try other days.',
  },
  before: { zh: '对比期入库', en: 'Ingested before' },
  now: { zh: '本期入库', en: 'Ingested now' },
  other: { zh: '其他 {count, number} 项', en: '{count, plural, one {# other part} other {# other parts}}' },
  unlisted: {
    zh: '更小的 {count, number} 项，选择一个策略包即可查看',
    en: '{count, plural, one {# smaller part} other {# smaller parts}}, listed once you choose a package',
  },
  cutAxis: { zh: '为看清各项，两端的条形没有从 0 画起。', en: 'The two totals are cut short, so that the parts show.' },
  largeParts: { zh: '主要原因', en: 'The large parts' },
  onlyThis: { zh: '只看这个策略包', en: 'Only this package' },
  whatChanged: { zh: '可能相关的操作', en: 'What was changed around then' },
  movedSources: { zh: '变化最大的抓取单元', en: 'Sources that moved most' },
  wasAndIs: { zh: '此前 → 本期', en: 'Before → now' },
  effect: { zh: '对入库的影响', en: 'Ingested' },
  method: { zh: '计算方法', en: 'How this is worked out' },
  arithmetic: {
    zh: '这是对实测数量的算术分解，不含模型或预测：入库量 = 运行次数 × 单次抓回量 × 各环节与各规则的通过率。各项之和正好等于总变化，没有变动的环节不占份额。它指出视频在哪里增减，但不能证明背后的原因。',
    en: 'This is arithmetic on measured counts, with no model or forecast: ingested = runs × videos a run × the pass rate of each stage and rule. The parts add up to the change exactly, and a stage that did not move gets none of it. It shows where videos were gained or lost, and does not prove what lay behind that.',
  },
  notReported: {
    zh: '爬虫没有上报的环节无法区分，合并为一项。',
    en: 'Stages that a crawler did not report cannot be told apart, and stay one part.',
  },
});

export const evidenceNames = defineMessages({
  rejected: { zh: '查看被淘汰的视频', en: 'See the rejected videos' },
  dropped: { zh: '查看被过滤的视频', en: 'See the dropped videos' },
  duplicates: { zh: '查看本包已有的视频', en: 'See the duplicates' },
  runs: { zh: '查看运行记录', en: 'See the runs' },
  periods: { zh: '查看周期变化', en: 'See the periods that changed' },
  before: { zh: '查看对比期', en: 'See those from before' },
});

import type { Forecast, Savings } from '../../../../core/contracts/forecast.ts';
import { defineMessages } from '../i18n/define-messages.ts';
import { joinSentences } from '../i18n/join-sentences.ts';

export const forecast = defineMessages({
  title: { zh: '未来 30 天的任务预测', en: 'Tasks forecast for the next 30 days' },
  chart: { zh: '{platform} 每天的任务预测', en: 'Tasks forecast per day on {platform}' },
  thisPackage: { zh: '本策略包', en: 'This package' },
  otherPackages: { zh: '其他策略包', en: 'Other packages' },
  otherSamples: { zh: '其他样例策略包', en: 'Other sample packages' },
  allPackages: { zh: '所有策略包', en: 'All packages' },
  draft: { zh: '草稿新增', en: 'Added by the draft' },
  started: { zh: '今日已开始（实测）', en: 'Started today (measured)' },
  budget: { zh: '每日预算 {count, number}', en: 'Budget of {count, number} a day' },
  noBudget: { zh: '未设预算', en: 'No budget' },
  peak: { zh: '最多一天 {count, number} 个', en: '{count, number} on the busiest day' },
  over: { zh: '超出预算', en: 'Over budget' },
  daysOver: { zh: '{count, number} 天超出预算', en: '{count, plural, one {# day} other {# days}} over budget' },
  within: { zh: '预算之内', en: 'Within budget' },
  draftAdds: {
    zh: '发布草稿后，未来 30 天将增加 {added, number} 个任务。',
    en: 'Publishing the draft adds {added, plural, one {# task} other {# tasks}} in the next 30 days.',
  },
  draftRemoves: {
    zh: '它会去掉 {removed, number} 个任务。',
    en: 'It takes away {removed, plural, one {# task} other {# tasks}}.',
  },
  draftOverruns: {
    zh: '{platform} 超出预算的天数将从 {before, number} 天变为 {after, number} 天。',
    en: 'Days over budget on {platform} go from {before, number} to {after, number}.',
  },
  asPublished: { zh: '下图按草稿已发布绘制。', en: 'The charts show it as published.' },
  see: { zh: '查看预测', en: 'See the forecast' },
  sample: { zh: '样例策略包不占用平台预算。', en: 'Sample packages use no platform budget.' },
  empty: { zh: '未来 30 天没有到期的任务', en: 'No tasks are due in the next 30 days' },
  emptyHint: {
    zh: '导入 Query 或账号后，这里会显示它们的任务。',
    en: 'Import Queries or accounts to see what they will cost.',
  },
  pausedHint: { zh: '策略包已暂停，恢复后才会有任务。', en: 'The package is paused. Resume it to see its tasks.' },
  allEmptyHint: {
    zh: '发布策略包后，这里会显示它的任务。样例策略包不占用预算，不计在内。',
    en: 'Publish a package to see its tasks here. Sample packages use no budget and are left out.',
  },
});

export const savings = defineMessages({
  title: { zh: '与每天全量抓取相比', en: 'Against crawling everything daily' },
  hint: { zh: '{range}，实测，不含重试和一次性任务。', en: 'Measured from {range}, without retries and one-offs.' },
  daily: { zh: '每天抓取需要的任务', en: 'Tasks if crawled daily' },
  used: { zh: '实际使用的任务', en: 'Tasks used' },
  difference: { zh: '少用的任务', en: 'Tasks not spent' },
  causes: { zh: '差额的构成', en: 'Where the difference comes from' },
  saved_by_ladder: { zh: '动态频控节省', en: 'Saved by frequency control' },
  saved_by_set_periods: { zh: '运营设置的周期节省', en: 'Saved by the periods you set' },
  lost_to_outages: { zh: '故障期间未运行', en: 'Not run during outages' },
  other: { zh: '其他（积压、手动运行等）', en: 'Other, such as held or manual runs' },
  negative: { zh: '负数表示多用了任务。', en: 'A negative figure means more tasks were spent.' },
  empty: { zh: '还没有可比较的日期', en: 'No days to compare yet' },
  emptyHint: {
    zh: '周期性抓取单元发布满一天后即可比较。',
    en: 'This appears the day after recurring sources are published.',
  },
});

export const forecastAssumptions = defineMessages({
  PERIODS_STAY: { zh: '假设各抓取单元的周期保持不变。', en: 'It assumes that periods stay as they are.' },
  RETRIES_NOT_COUNTED: { zh: '不含重试。', en: 'Retries are not counted.' },
  TASKS_START_WHEN_DUE: {
    zh: '超出预算的任务仍画在到期当天，实际会顺延。',
    en: 'Work over the budget is drawn on its due day, though it will wait.',
  },
  ONE_TASK_PER_PERIOD: { zh: '每个抓取单元按每周期一个任务计。', en: 'A source counts as one task per period.' },
  FIRST_PERIOD_IS_OPERATORS: {
    zh: '发布时的周期视为运营设置的周期。',
    en: 'Its period at publication counts as set by you.',
  },
  OUTAGE_NEEDS_DUE_WORK: {
    zh: '有任务到期却没有任何任务开始的日期，才算故障。',
    en: 'An outage is a day when work was due and none started.',
  },
}) satisfies Record<(Forecast | Savings)['assumptions'][number], () => string>;

export const describeAssumptions = ({ assumptions }: Forecast | Savings): string =>
  joinSentences(assumptions.map((code) => forecastAssumptions[code]()));

import type { LeftOutReason, WhatIfAssumption } from '../../../../core/contracts/what-if.ts';
import { defineMessages } from '../i18n/define-messages.ts';

export const whatIf = defineMessages({
  thresholds: { zh: '试算阈值', en: 'Thresholds to try' },
  thresholdsHint: {
    zh: '用其他阈值和草稿中的单次抓取上限重放已记录的运行。保存并发布之前，不会改变任何调度。',
    en: 'Replays the recorded runs under other thresholds and the draft’s listing limit. Nothing changes until you save and publish them.',
  },
  try: { zh: '试算', en: 'Try' },
  save: { zh: '保存到草稿', en: 'Save to draft' },
  toPublish: { zh: '去发布', en: 'Review and publish' },
  estimate: { zh: '估算', en: 'Estimate' },
  about: { zh: '≈ {count, number}', en: '≈ {count, number}' },
  tried: { zh: '试算的阈值', en: 'With the tried thresholds' },
  present: { zh: '已发布的阈值', en: 'With the published thresholds' },
  pair: {
    zh: '低于 {low, number} 降频，高于 {high, number} 升频，单次抓取上限 {limit, number}',
    en: 'Slower under {low, number}, faster over {high, number}, listing limit {limit, number}',
  },
  measured: { zh: '实际发生', en: 'What really happened' },
  measuredBadge: { zh: '实测', en: 'Measured' },
  sourceCount: {
    zh: '同一批 {count, number} 个抓取单元',
    en: 'The same {count, plural, one {# source} other {# sources}}',
  },
  tasks: { zh: '使用的任务', en: 'Tasks used' },
  videos: { zh: '入库的视频', en: 'Videos ingested' },
  videosExpected: { zh: '预计入库的视频', en: 'Videos expected' },
  waiting: {
    zh: '另有约 {count, number} 个视频在等下次执行，并未丢失。',
    en: 'About {count, plural, one {# more video waits} other {# more videos wait}} for the next run, not lost.',
  },
  periods: { zh: '期末各周期的抓取单元数', en: 'Sources by period, at the end' },
  noChange: { zh: '不变', en: 'No change' },
  assumptions: { zh: '模型的假设', en: 'What the model assumes' },
  howToRead: {
    zh: '涨跌是两个估算之间的比较。模型由这些运行拟合而来，因此即使已发布阈值的估算与实测一致，也不能证明试算准确。',
    en: 'A change compares the two estimates. The model is built from these same runs, so matching what really happened does not prove it right about other thresholds.',
  },
  leftOut: { zh: '未纳入试算', en: 'Left out of all three' },
  leftOutLine: {
    zh: '{reason}：{sources, number} 个抓取单元，实测 {tasks, number} 个任务、{videos, number} 个视频',
    en: '{reason}: {sources, plural, one {# source} other {# sources}}, with a measured {tasks, plural, one {# task} other {# tasks}} and {videos, plural, one {# video} other {# videos}}',
  },
  empty: { zh: '还没有可重放的运行', en: 'No runs to replay yet' },
  emptyHint: {
    zh: '至少要有一个未锁定周期的周期性抓取单元成功运行过两次。请扩大日期范围，或稍后再看。',
    en: 'It takes a recurring source with two successful runs and a period that is not locked. Choose more days, or come back later.',
  },
});

export const assumptions = defineMessages({
  EVEN_SUPPLY: {
    zh: '一次运行发现的新视频，是在上次运行之后均匀出现的。',
    en: 'The new videos that a run found appeared evenly since the run before.',
  },
  RUNS_ON_TIME: {
    zh: '每次运行都准时且成功，不受预算、冷却、冻结或人工修改影响。',
    en: 'Every run starts on time and succeeds, with no budget, cool-down, freeze or change by hand.',
  },
  INDEPENDENT_SOURCES: {
    zh: '一个抓取单元发现什么，与其他抓取单元何时运行无关。',
    en: 'What a source finds does not depend on when the others run.',
  },
  FIRST_RUNS_KEPT: {
    zh: '首次运行抓到的是存量视频，保持原样，不用于推算速度。',
    en: 'A source’s first run finds a backlog, so it is kept as it was and gives no rate.',
  },
  FULL_LISTINGS_ARE_LOWER_BOUNDS: {
    zh: '有些列表全是新视频，实际可能更多，因此更快的周期或更高的抓取上限可能比这里抓到更多。',
    en: 'Some listings held only new videos. There may have been more, so faster runs or a higher limit may find more than is shown.',
  },
  PAUSES_KEPT: {
    zh: '抓取单元曾因暂停等原因推迟运行的，重放时同样等待。',
    en: 'Where a source ran much later than its period, as after a pause, the replay waits too.',
  },
}) satisfies Record<WhatIfAssumption, () => string>;

export const leftOutReasons = defineMessages({
  ONE_OFF: { zh: '一次性', en: 'One-off' },
  PERIOD_LOCKED: { zh: '周期已锁定', en: 'Period locked' },
  NOT_REPORTED: { zh: '未上报周期或有效视频数', en: 'Period or valid videos not reported' },
  TOO_FEW_RUNS: { zh: '成功运行不足两次', en: 'Fewer than two successful runs' },
}) satisfies Record<LeftOutReason, () => string>;

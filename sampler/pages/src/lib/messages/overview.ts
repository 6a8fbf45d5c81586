import { defineMessages } from '../../../../../dashboard/src/lib/i18n/define-messages.ts';

export const overview = defineMessages({
  counts: { zh: '当前数量', en: 'Counts' },
  judged: { zh: '已判定域名', en: 'Judged domains' },
  tasks: { zh: '判定任务', en: 'Judgement tasks' },
  running: { zh: '{count, number} 个进行中', en: '{count, number} running' },
  exported: { zh: '已导出待定', en: 'Exported, undecided' },
  claimed: { zh: '被外部认领', en: 'Claimed' },
  due: { zh: '今日到期待复核', en: 'Due for a recheck today' },
  distribution: { zh: '判定结果分布', en: 'Verdict distribution' },
  distributionHint: {
    zh: '漏判会永久丢内容，误判只浪费渲染，所以存疑时判为 partial。',
    en: 'A miss loses content for good and a false alarm only wastes renders, so doubt gives partial.',
  },
  meaning: { zh: '含义', en: 'Meaning' },
  domains: { zh: '域名数', en: 'Domains' },
  share: { zh: '占比', en: 'Share' },
  action: { zh: '调度器动作', en: 'What the scheduler does' },
  firstStep: { zh: '还没有判定过域名。', en: 'No domain has been judged yet.' },
  exportRate: { zh: '导出率', en: 'Export rate' },
  exportHint: {
    zh: '采样得出结论或放弃的域名中，被导出给外部的比例。',
    en: 'Of the domains that sampling decided or gave up on, the share that was exported.',
  },
  resolutionRate: { zh: '回流解决率', en: 'Return-resolution rate' },
  resolutionHint: {
    zh: '外部回报中，给出了结论的比例。',
    en: 'Of the hints that came back, the share that gave a verdict.',
  },
  lastWeek: {
    zh: '近 7 天：{part, number} / {total, number}。此前 7 天：{previous}。',
    en: 'Last 7 days: {part, number} of {total, number}. The 7 days before: {previous}.',
  },
  decided: { zh: '采样得出结论', en: 'Decided by sampling' },
  resolved: { zh: '已解决', en: 'Resolved' },
  unresolved: { zh: '未解决', en: 'Unresolved' },
});

export const readings = defineMessages({
  rising: { zh: '上升', en: 'Rising' },
  steady: { zh: '持平', en: 'Steady' },
  falling: { zh: '下降', en: 'Falling' },
  high: { zh: '偏高', en: 'High' },
  low: { zh: '偏低', en: 'Low' },
  too_few: { zh: '样本不足', en: 'Too few to tell' },
});

export const exportReadings = defineMessages({
  rising: {
    zh: '采样器在退化：阈值漂移、反爬普及，或出现了未标定的语种。',
    en: 'The sampler is degrading: thresholds have drifted, bot walls have spread, or a language is not calibrated.',
  },
  steady: {
    zh: '没有退化的迹象。上升则说明阈值漂移、反爬普及或有未标定的语种。',
    en: 'No sign of degrading. A rise would point to drifted thresholds, more bot walls or an uncalibrated language.',
  },
  falling: { zh: '采样器自己判出的域名比之前多。', en: 'The sampler decides more domains by itself than before.' },
  too_few: {
    zh: '域名还太少。导出率上升说明采样器在退化。',
    en: 'There are too few domains so far. A rising rate would mean that the sampler is degrading.',
  },
});

export const resolutionReadings = defineMessages({
  high: {
    zh: '采样器放弃得太早。应回到阈值标定放宽阈值，而不是加大导出。',
    en: 'The sampler gives up too early. Go back to calibration and loosen the thresholds rather than export more.',
  },
  low: {
    zh: '这批域名确实超出能力范围，导出是对的。',
    en: 'These domains really are beyond the sampler, so exporting them is right.',
  },
  too_few: {
    zh: '回报还太少。偏高说明采样器放弃得太早，偏低说明导出是对的。',
    en: 'There are too few hints so far. High would mean that the sampler gives up too early; low, that exporting is right.',
  },
});

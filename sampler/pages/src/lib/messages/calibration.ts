import { defineMessages } from '../../../../../dashboard/src/lib/i18n/define-messages.ts';

export const calibration = defineMessages({
  gates: { zh: '上线门槛', en: 'Launch gates' },
  gatesHint: {
    zh: '需要你提供中、英、日、韩各 200 个人工标注的域名，门槛才能通过。模型标注的不计入。',
    en: 'They stay open until you supply 200 human-labelled domains in each of Chinese, English, Japanese and Korean. Model labels do not count.',
  },
  gate: { zh: '门槛', en: 'Gate' },
  target: { zh: '目标', en: 'Target' },
  missing: { zh: '尚缺', en: 'What is missing' },
  unproven: {
    zh: '{language}：实测达标，但真实漏判率可能高达 {high, number, ::percent .0}',
    en: '{language}: met as measured, but the true miss rate may be up to {high, number, ::percent .0}',
  },
  howTo: {
    zh: '用标注文件运行下面的命令，再让采样器以其输出启动。',
    en: 'Run this on your labels, then start the sampler with its output.',
  },
  thresholds: { zh: '当前生效的阈值', en: 'Thresholds in use' },
  defaults: {
    zh: '内置默认值，未经标定。每个域名最多比较 {pages, number} 个页面。',
    en: 'The built-in defaults, not calibrated. At most {pages, number} pages of a domain are compared.',
  },
  fromFile: {
    zh: '来自 {file}，生成于 {time}。每个域名最多比较 {pages, number} 个页面。',
    en: 'From {file}, made on {time}. At most {pages, number} pages of a domain are compared.',
  },
  ssrRatio: { zh: '静态上限', en: 'Static up to' },
  csrRatio: { zh: '脚本生成下限', en: 'Client-built from' },
  newText: { zh: '存疑的新增片段数', en: 'Doubtful from, in new shingles' },
  minText: { zh: '最少词元数', en: 'Least tokens' },
  results: { zh: '标定结果', en: 'Results' },
  noLabels: { zh: '没有这个语种的标注', en: 'There are no labels in this language' },
  notRun: { zh: '尚未标定', en: 'No calibration has been run' },
  otherLanguage: { zh: '识别为其他语种', en: 'Found in another language' },
  rateHint: {
    zh: '比率来自未参与拟合的域名，附 95% 置信区间。',
    en: 'Rates are from domains not used for fitting, with 95% confidence intervals.',
  },
  labelled: { zh: '已标注域名', en: 'Labelled domains' },
  human: { zh: '人工标注 {count, number} 个', en: '{count, number} human-labelled' },
  heldOut: { zh: '未参与拟合', en: 'Held out' },
  unreachable: { zh: '无法访问', en: 'Unreachable' },
  missRate: { zh: '漏判率', en: 'Miss rate' },
  reachableMissRate: { zh: '漏判率（仅可访问的域名）', en: 'Miss rate, reachable domains' },
  humanMissRate: { zh: '漏判率（仅人工标注）', en: 'Miss rate, human labels' },
  falseAlarmRate: { zh: '误判率', en: 'False-alarm rate' },
  distribution: { zh: 'ratio 分布', en: 'Ratio distribution' },
  distributionHint: {
    zh: '各标注的域名数。不超过 {ssr} 为静态，{csr} 起为脚本生成。',
    en: 'Domains by their label. Static up to {ssr}, client-built from {csr}.',
  },
  label: { zh: '标注', en: 'Label' },
  median: { zh: '中位数', en: 'Median' },
  skeleton: { zh: '骨架特征命中率', en: 'Skeleton hit rate' },
  feature: { zh: '特征', en: 'Feature' },
  hitRate: { zh: '在 csr 与 partial 上', en: 'On csr and partial' },
  falseHitRate: { zh: '在 ssr 上', en: 'On ssr' },
  convergence: { zh: '样本量与收敛', en: 'Convergence' },
  leastSamples: {
    zh: '最小够用的样本数：{count, number}。基于参与拟合的域名。',
    en: 'The least sample count that suffices is {count, number}, on the domains used for fitting.',
  },
  unsettled: { zh: '标注太少，无法确定最小够用的样本数。', en: 'There are too few labels to settle the sample count.' },
  samples: { zh: '样本数', en: 'Samples' },
  agreement: { zh: '与 10 个样本的结论一致', en: 'Same verdict as at 10' },
  mistakes: { zh: '判错的域名', en: 'Misjudged domains' },
});

export const gateNames = defineMessages({
  thresholds: { zh: '阈值标定', en: 'Threshold calibration' },
  sample_count: { zh: '样本量验证', en: 'Sample count' },
});

export const gateTargets = defineMessages({
  thresholds: { zh: '四个语种的实测漏判率都低于 5%', en: 'A measured miss rate under 5% in each of four languages' },
  sample_count: {
    zh: '用 1、3、5、10 个样本判定，找出最小够用的样本数',
    en: 'The least of 1, 3, 5 and 10 samples at which verdicts settle',
  },
});

export const gateStates = defineMessages({
  open: { zh: '未通过', en: 'Open' },
  passed: { zh: '已通过', en: 'Passed' },
});

export const gateReasons = defineMessages({
  not_calibrated: { zh: '尚未标定', en: 'No calibration has been run' },
  too_few_human_labels: {
    zh: '{language}：人工标注 {actual, number} 个，需要 {required, number} 个',
    en: '{language}: {actual, number} of {required, number} human labels',
  },
  too_few_held_out: {
    zh: '{language}：未参与拟合的 csr 与 partial 域名 {actual, number} 个，需要 {required, number} 个',
    en: '{language}: {actual, number} of {required, number} held-out csr and partial domains',
  },
  miss_rate_too_high: {
    zh: '{language}：漏判率 {actual, number, ::percent .0}，须低于 {required, number, percent}',
    en: '{language}: the miss rate of {actual, number, ::percent .0} is not under {required, number, percent}',
  },
  sample_count_unsettled: { zh: '{language}：样本数尚未确定', en: '{language}: the sample count is not settled' },
});

export const fitOutcomes = defineMessages({
  fitted: { zh: '已拟合', en: 'Fitted' },
  defaults_confirmed: { zh: '默认值已验证', en: 'Defaults confirmed' },
  too_few_labels: { zh: '标注太少，沿用默认值', en: 'Too few labels: defaults kept' },
  target_missed: { zh: '未达目标，取漏判最少者', en: 'Target missed: fewest misses taken' },
});

import { defineMessages } from '../i18n/define-messages.ts';

export const rulePreview = defineMessages({
  title: { zh: '按这些规则试算', en: 'What these rules would have done' },
  scope: {
    zh: '{range} 进入规则检查的 {count, number} 个视频，每个只计一次。',
    en: '{count, plural, one {# video} other {# videos}} reached the rules in {range}. Each counts once.',
  },
  sampled: {
    zh: '试算结果是根据其中 {count, number} 个视频估算的。',
    en: 'The outcome is estimated from {count, number} of them.',
  },
  noVideos: {
    zh: '{range} 没有视频进入规则检查，暂时无法试算。',
    en: 'No video reached the rules in {range}, so there is nothing to try them on.',
  },
  passed: { zh: '实际通过', en: 'Did pass' },
  wouldPass: { zh: '将通过', en: 'Would pass' },
  rejected: { zh: '实际过滤', en: 'Did reject' },
  wouldReject: { zh: '将过滤', en: 'Would reject' },
  undecided: { zh: '无法判定', en: 'Undecided' },
  whyUndecided: {
    zh: '无法判定的视频缺少规则所需的信息，不计入“将通过”，其中 {passed, number} 个实际通过了。如果平台也不提供这些信息，将保留 {kept, number} 个。',
    en: 'Undecided videos lack a field that a rule needs, and are not in “Would pass”. Of them, {passed, number} did pass. If the platform says no more, {kept, number} would be kept.',
  },
  byRule: { zh: '按规则', en: 'By rule' },
  rule: { zh: '规则', en: 'Rule' },
  otherRules: { zh: '其他原因', en: 'Other causes' },
  total: { zh: '合计', en: 'Total' },
  ofRule: {
    zh: '在前面的规则之后，本规则将过滤 {would, number} 个视频（实际过滤 {did, number} 个）。',
    en: 'After the rules above, this one would reject {would, plural, one {# video} other {# videos}} (it did reject {did, number}).',
  },
  undecidedOfRule: { zh: '另有 {count, number} 个无法判定。', en: 'It cannot settle {count, number}.' },
  ofAllRules: {
    zh: '{total, number} 个视频中，{would, number} 个将通过全部规则（实际通过 {did, number} 个）。',
    en: '{would, number} of {total, number} would pass all rules ({did, number} did).',
  },
  estimated: { zh: '以上为抽样估算。', en: 'Estimated from a part of them.' },
  gained: { zh: '新增通过 {count, number} 个', en: '{count, number} gained' },
  lost: { zh: '不再通过 {count, number} 个', en: '{count, number} lost' },
  examples: { zh: '以下是其中 {count} 个', en: 'Here are {count} of them' },
  was: { zh: '原先：{reason}', en: 'Was: {reason}' },
  seconds: { zh: '{count, number} 秒', en: '{count, number} s' },
  unknown: { zh: '未知：{count, number} 个', en: 'Unknown: {count, number}' },
  otherNames: { zh: '其他', en: 'Others' },
  notAllowed: { zh: '过滤', en: 'rejected' },
  under: { zh: '{to} 以下', en: 'Up to {to}' },
  over: { zh: '{from} 以上', en: 'From {from}' },
  between: { zh: '{from} 至 {to}', en: '{from} to {to}' },
});

export const chartedFields = defineMessages({
  resolution: { zh: '分辨率（短边像素）', en: 'Resolution (shorter side, px)' },
  duration_seconds: { zh: '时长（秒）', en: 'Duration (seconds)' },
  view_count: { zh: '播放量', en: 'Views' },
  like_count: { zh: '点赞数', en: 'Likes' },
  year: { zh: '发布年份', en: 'Year of publication' },
  language: { zh: '语言', en: 'Language' },
  availability: { zh: '可见范围', en: 'Visibility' },
});

export const intakeWarnings = defineMessages({
  INTAKE_HALVES: {
    zh: '通过的视频将减少一半或更多：{range} 的视频中，现行业务规则通过 {before, number} 个，新规则约通过 {after, number} 个。',
    en: 'Intake would fall by half or more. Of the videos of {range}, {before, number} pass the business rules in force, and about {after, number} would pass the new ones.',
  },
  INTAKE_MAY_HALVE: {
    zh: '通过的视频可能减少一半或更多：{range} 的视频中，现行业务规则通过 {before, number} 个。如果平台不提供新规则所需的信息，只有约 {after, number} 个能通过。',
    en: 'Intake may fall by half or more. Of the videos of {range}, {before, number} pass the business rules in force. If the platform does not say what the new ones ask, about {after, number} would.',
  },
  checking: { zh: '正在估算影响…', en: 'Estimating the effect…' },
  NOT_CHECKED: {
    zh: '业务规则有改动，但未能及时估算它对通过量的影响。',
    en: 'The business rules change, and their effect on intake could not be estimated in time.',
  },
});

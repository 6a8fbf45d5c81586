import { defineMessages } from '../i18n/define-messages.ts';

export const daily = defineMessages({
  chart: { zh: '每日抓回与入库', en: 'Fetched and ingested by day' },
  list: { zh: '日期列表', en: 'Days' },
  day: { zh: '日期', en: 'Day' },
  runs: { zh: '运行次数', en: 'Runs' },
  changes: { zh: '动态频控变化', en: 'Changed periods' },
  changesHint: {
    zh: '产出低的抓取单元自动放慢，产出高的自动加快',
    en: 'Sources that yield little slow down, and those that yield much speed up',
  },
  noChanges: { zh: '还没有频率变化', en: 'No period has changed yet' },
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
  MANUAL: { zh: '人工调整', en: 'Changed by hand' },
});

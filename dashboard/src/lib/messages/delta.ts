import { defineMessages } from '../i18n/define-messages.ts';

export const delta = defineMessages({
  before: { zh: '对比期：{value}', en: 'Before: {value}' },
  unchanged: { zh: '持平', en: 'No change' },
  fromZero: { zh: '此前为 0', en: 'from 0' },
  points: { zh: '{points} 个百分点', en: '{points} pp' },
  unknown: { zh: '无法对比', en: 'Cannot be compared' },
});

import { defineMessages } from '../i18n/define-messages.ts';

export const yields = defineMessages({
  label: { zh: '入库量', en: 'Yield' },
  none: { zh: '近 {days} 天没有入库', en: 'No video in {days} days' },
  atMost: { zh: '近 {days} 天最多入库 {count} 条', en: '{count} or fewer in {days} days' },
  some: { zh: '近 {days} 天有入库', en: 'Videos in {days} days' },
  includeNew: { zh: '包括运行不满 {days} 天的', en: 'Include those that have run for under {days} days' },
});

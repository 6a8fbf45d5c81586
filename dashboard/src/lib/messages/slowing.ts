import { defineMessages } from '../i18n/define-messages.ts';

export const slowing = defineMessages({
  title: { zh: '旧规则造成的降频', en: 'Slowed by an earlier rule' },
  hint: {
    zh: '{count, number} 个抓取单元因规则（{rules}）而降频。按现在的规则，它们不会降频。',
    en: '{count, plural, one {# source was} other {# sources were}} slowed by rejections ({rules}) that the rules in force would not make.',
  },
  offer: {
    zh: '同时撤销 {count, number} 个抓取单元因原规则（{rules}）造成的降频',
    en: 'Also take back the slowing of {count, plural, one {# source} other {# sources}} that the earlier rules ({rules}) caused',
  },
  takeBack: { zh: '撤销降频', en: 'Take back the slowing' },
  question: {
    zh: '撤销 {count, number} 个抓取单元的降频？',
    en: 'Take back the slowing of {count, plural, one {# source} other {# sources}}?',
  },
  effect: {
    zh: '它们将恢复较短的周期，任务量随之增加。人工设置或锁定的周期不变。',
    en: 'They get their shorter periods back, which means more tasks. Periods that were set by hand or locked stay.',
  },
  done: {
    zh: '已撤销 {count, number} 个抓取单元的降频',
    en: 'Took back the slowing of {count, plural, one {# source} other {# sources}}',
  },
  more: { zh: '另有 {count, number} 个', en: 'and {count, number} more' },
  failed: { zh: '未能检查旧规则是否造成了降频。', en: 'Could not check whether an earlier rule slowed any source.' },
});

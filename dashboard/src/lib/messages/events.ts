import { defineMessages } from '../i18n/define-messages.ts';

export const eventKinds = defineMessages({
  package_pause: { zh: '策略包已暂停', en: 'Package paused' },
  package_resume: { zh: '策略包已恢复', en: 'Package resumed' },
  backfill: { zh: '回补', en: 'Backfilled' },
  backfill_undo: { zh: '回补已撤销', en: 'Backfill undone' },
  revision: { zh: '数据已修订', en: 'Figures revised' },
});

export const eventText = defineMessages({
  publish: { zh: '发布版本 {number}', en: 'Version {number} published' },
  changesOf: { zh: '版本 {number} 的改动', en: 'What version {number} changed' },
  nothingChanged: { zh: '规则与抓取单元均未改变。', en: 'No rule or source changed.' },
  source_pause: {
    zh: '暂停 {count, number} 个抓取单元',
    en: '{count, plural, one {# source} other {# sources}} paused',
  },
  source_resume: {
    zh: '恢复 {count, number} 个抓取单元',
    en: '{count, plural, one {# source} other {# sources}} resumed',
  },
  source_delete: {
    zh: '删除 {count, number} 个抓取单元',
    en: '{count, plural, one {# source} other {# sources}} deleted',
  },
  platform_freeze: { zh: '{platform} 的自动调频已冻结', en: 'Ladder of {platform} frozen' },
  platform_freeze_effect: { zh: '任务照常运行，周期不再自动调整', en: 'Tasks run on, but no period moves' },
  platform_thaw: { zh: '{platform} 的自动调频已解冻', en: 'Ladder of {platform} unfrozen' },
  platform_thaw_effect: { zh: '周期恢复自动调整', en: 'Periods move again' },
  platform_hold: { zh: '{platform} 持续返回空结果', en: '{platform} went silent' },
  platform_hold_effect: {
    zh: '爬虫可能被封禁，空结果不再导致降频',
    en: 'The crawler may be blocked. Empty runs slow nothing',
  },
  platform_release: { zh: '{platform} 的调频暂缓已解除', en: 'Hold on the ladder of {platform} released' },
  platform_release_effect: { zh: '空结果重新计入自动调频', en: 'Empty runs count again' },
  change: { zh: '抓回 {fetched}，入库 {ingested}', en: 'Fetched {fetched}, ingested {ingested}' },
  beforeSeal: { zh: '发生在当日固化之前，不算修订。', en: 'Before the day was sealed, so it is no revision.' },
  morePackages: {
    zh: '另有 {count, number} 个策略包',
    en: 'and {count, plural, one {# more package} other {# more packages}}',
  },
  truncated: {
    zh: '事件太多，最早的未列出。请缩短日期范围。',
    en: 'There are too many events to show the oldest. Choose a shorter range.',
  },
  revisedDays: { zh: '策略包的这些日期已修订：', en: 'Revised days of the package:' },
  earlierDays: { zh: '及更早的 {count, number} 天', en: 'and {count, number} earlier' },
});

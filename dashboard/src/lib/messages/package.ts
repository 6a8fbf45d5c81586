import { defineMessages } from '../i18n/define-messages.ts';

export const packageText = defineMessages({
  tabs: { zh: '策略包页签', en: 'Package pages' },
  overview: { zh: '概览', en: 'Overview' },
  daily: { zh: '每天', en: 'Daily' },
  sources: { zh: '抓取详情', en: 'Sources' },
  videos: { zh: '视频', en: 'Videos' },
  budget: { zh: '预算', en: 'Budget' },
  config: { zh: '配置', en: 'Config' },
  version: { zh: '版本 {number}', en: 'Version {number}' },
  currentVersion: { zh: '当前版本', en: 'Current version' },
  unpublished: { zh: '尚未发布', en: 'Not published yet' },
  hasDraft: { zh: '有未发布的修改', en: 'Unpublished changes' },
  hasUnsaved: { zh: '有未保存的输入', en: 'Unsaved input' },
  leaveQuestion: { zh: '不保存就离开？', en: 'Leave without saving?' },
  leaveEffect: { zh: '“配置”页中未保存的输入将会丢失。', en: 'What you typed under Config and did not save is lost.' },
  leave: { zh: '离开', en: 'Leave' },
  draftNotice: {
    zh: '这个策略包还是草稿，发布后才会创建任务。',
    en: 'This package is a draft. It gets no tasks until it is published.',
  },
  goToConfig: { zh: '导入并发布', en: 'Import and publish' },
  nameTaken: {
    zh: '已有 {count, number} 个策略包使用这个名称（负责人：{owners}）。你仍然可以使用。',
    en: '{count, plural, one {Another package has} other {# other packages have}} this name (owned by {owners}). You can still use it.',
  },
  about: { zh: '基础信息', en: 'About' },
  description: { zh: '策略包描述', en: 'Description' },
  created: { zh: '创建时间', en: 'Created' },
});

/** The warning in the question before a change, by the `completion` that the server foresees. */
export const completionWarnings = defineMessages({
  at_once: {
    zh: '此后包内没有待执行的抓取单元，策略包将立即变为“已完成”并只读。可在“配置”页重新开启。',
    en: 'No source will be left to run, so the package becomes completed and read-only at once. You can reopen it under Config.',
  },
  after_last_runs: {
    zh: '此后包内只剩一次性的抓取单元，执行完后策略包将变为“已完成”并只读。可在“配置”页重新开启。',
    en: 'Only one-off sources will be left. Once they have run, the package becomes completed and read-only. You can reopen it under Config.',
  },
});

export const cloning = defineMessages({
  clone: { zh: '克隆', en: 'Clone' },
  title: { zh: '克隆“{name}”', en: 'Clone “{name}”' },
  effect: {
    zh: '新建一个草稿，沿用此策略包的负责人、描述、规则和平台，包括已保存但未发布的修改。发布前不会抓取。',
    en: 'Makes a draft with this package’s owner, description, rules and platforms, saved but unpublished changes included. Nothing runs until you publish it.',
  },
  nameFor: { zh: '{name}（副本）', en: '{name} (copy)' },
  withSources: { zh: '同时复制 Query 和账号', en: 'Copy its Queries and accounts too' },
  done: { zh: '已克隆为草稿', en: 'Cloned as a draft' },
});

import { defineMessages } from '../i18n/define-messages.ts';

export const publishing = defineMessages({
  publish: { zh: '发布', en: 'Publish' },
  contents: {
    zh: '包内有 {queries, number} 条 Query、{accounts, number} 个账号。',
    en: 'The package has {queries, plural, one {# Query} other {# Queries}} and {accounts, plural, one {# account} other {# accounts}}.',
  },
  nothing: {
    zh: '没有未发布的修改，当前生效的是版本 {number}。',
    en: 'There are no unpublished changes. Version {number} is in force.',
  },
  becomes: { zh: '草稿发布后成为版本 {number}', en: 'The draft will become version {number}' },
  same: { zh: '草稿与当前版本相同。', en: 'The draft is the same as the version in force.' },
  sources: { zh: 'Query 与账号', en: 'Queries and accounts' },
  blocked: { zh: '暂时不能发布：', en: 'Not ready to publish:' },
  affected: { zh: '（涉及 {count, number} 个）', en: '({count, number} affected)' },
  question: { zh: '发布“{name}”？', en: 'Publish “{name}”?' },
  effect: {
    zh: '草稿将成为新版本，新增的 Query 和账号立即开始调度。',
    en: 'The draft becomes a new version, and its new Queries and accounts are due at once.',
  },
  effectPaused: {
    zh: '草稿将成为新版本，策略包仍保持暂停。',
    en: 'The draft becomes a new version. The package stays paused.',
  },
  removes: {
    zh: '{count, number} 个抓取单元将被删除。',
    en: '{count, plural, one {# source is} other {# sources are}} deleted.',
  },
  reopenFirst: {
    zh: '策略包已完成。请先重新开启再发布，或放弃草稿。',
    en: 'The package is completed. Reopen it to publish this draft, or discard the draft.',
  },
  published: { zh: '已发布', en: 'Published' },
  discard: { zh: '放弃草稿', en: 'Discard draft' },
  discardQuestion: { zh: '放弃草稿？', en: 'Discard the draft?' },
  discardEffect: {
    zh: '所有未发布的修改都会丢失，包括新导入的 Query 和账号。当前版本不受影响。',
    en: 'All unpublished changes are lost, newly imported Queries and accounts too. The version in force stays as it is.',
  },
  discarded: { zh: '草稿已放弃', en: 'Draft discarded' },
  changedSources: { zh: '待发布的 Query 与账号', en: 'Queries and accounts to publish' },
  change: { zh: '变更', en: 'Change' },
  source: { zh: 'Query / 账号', en: 'Query or account' },
  version: { zh: '版本', en: 'Version' },
  inForce: { zh: '当前版本', en: 'In force' },
  restoredFrom: { zh: '恢复自版本 {number}', en: 'From version {number}' },
  publishedAt: { zh: '发布时间', en: 'Published' },
  publishedBy: { zh: '发布人', en: 'By' },
  ruleVersion: { zh: '规则版本', en: 'Rule version' },
  noVersions: { zh: '尚未发布过版本', en: 'Nothing has been published yet' },
  versionSources: { zh: '版本 {number} 的 Query 与账号', en: 'Queries and accounts of version {number}' },
  restore: { zh: '恢复为草稿', en: 'Restore as draft' },
  restoreQuestion: { zh: '将版本 {number} 恢复为草稿？', en: 'Restore version {number} as the draft?' },
  restoreEffect: {
    zh: '草稿将采用该版本的设置、Query 和账号，发布后才生效。',
    en: 'The draft gets that version’s settings, Queries and accounts. Nothing changes until you publish it.',
  },
  restoreOverDraft: {
    zh: '现有草稿中未发布的修改会丢失。新草稿采用该版本的设置、Query 和账号，发布后才生效。',
    en: 'The current draft’s unpublished changes are lost. The new draft gets that version’s settings, Queries and accounts, and waits for you to publish it.',
  },
  oncePublished: { zh: '如果发布这份草稿：{warning}', en: 'If you publish that draft: {warning}' },
  restored: { zh: '已恢复为草稿，确认后请发布', en: 'Restored as the draft. Review it, then publish' },
});

export const sourceChanges = defineMessages({
  added: { zh: '新增', en: 'Added' },
  edited: { zh: '修改', en: 'Edited' },
  replaced: { zh: '替换', en: 'Replaced' },
  removed: { zh: '移除', en: 'Removed' },
});

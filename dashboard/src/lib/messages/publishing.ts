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
  restored: { zh: '已恢复为草稿，确认后请发布', en: 'Restored as the draft. Review it, then publish' },
});

export const sourceChanges = defineMessages({
  added: { zh: '新增', en: 'Added' },
  edited: { zh: '修改', en: 'Edited' },
  replaced: { zh: '替换', en: 'Replaced' },
  removed: { zh: '移除', en: 'Removed' },
});

export const publishFailures = defineMessages({
  REQUIRED: { zh: '名称、负责人和描述均为必填。', en: 'The name, owner and description are required.' },
  RULE_VERSION_MISSING: { zh: '规则版本不存在，请重新保存规则。', en: 'The rules have no version. Save them again.' },
  INVALID_RULES: {
    zh: '规则超出范围，或低产阈值大于高产阈值。',
    en: 'A rule is out of range, or the low-yield threshold is over the high one.',
  },
  NO_PLATFORM_ENABLED: {
    zh: '至少启用一个平台。如需全部停止，请暂停策略包。',
    en: 'Enable a platform. To stop them all, pause the package.',
  },
  PACKAGE_HAS_NO_SOURCES: { zh: '至少导入一条 Query 或一个账号。', en: 'Import at least one Query or account.' },
  DUPLICATE_SOURCE: {
    zh: '存在重复的 Query 或账号，请修改或删除多余的。',
    en: 'Some Queries or accounts would be the same. Edit or delete all but one of each.',
  },
  SOURCE_WITHOUT_PACKAGE: {
    zh: '部分 Query 或账号未绑定本策略包。',
    en: 'Some Queries or accounts have no schedule in this package.',
  },
  INVALID_PLATFORM: {
    zh: '部分 Query 或账号的平台不合法。',
    en: 'Some Queries or accounts have a platform that is not allowed.',
  },
  INVALID_PRIORITY: {
    zh: '部分 Query 或账号的优先级不合法。',
    en: 'Some Queries or accounts have a priority that is not allowed.',
  },
  INVALID_SCHEDULE_PERIOD: {
    zh: '部分 Query 或账号的调度周期不合法。',
    en: 'Some Queries or accounts have a period that is not allowed.',
  },
});

export const packageRefusals = defineMessages({
  DRAFT_CHANGED: {
    zh: '其他人刚刚修改了草稿，本次操作未执行。请查看最新内容后重试。',
    en: 'Someone else has just changed the draft, so nothing was done. Look at it again, then retry.',
  },
  NOTHING_TO_PUBLISH: { zh: '没有未发布的修改。', en: 'There are no unpublished changes.' },
  NOTHING_TO_DISCARD: { zh: '没有未发布的修改。', en: 'There are no unpublished changes.' },
  PACKAGE_COMPLETED: { zh: '策略包已完成，只读。', en: 'This package is completed, and read-only.' },
  PACKAGE_NOT_FOUND: { zh: '策略包不存在或已删除。', en: 'That package does not exist, or was deleted.' },
  PACKAGE_NOT_PAUSED: { zh: '策略包当前不是暂停状态。', en: 'The package is not paused.' },
  PACKAGE_NOT_RUNNING: { zh: '策略包当前不在运行。', en: 'The package is not running.' },
  USER_NOT_FOUND: { zh: '关联的用户不存在。', en: 'The linked user does not exist.' },
});

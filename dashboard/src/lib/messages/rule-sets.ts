import { defineMessages } from '../i18n/define-messages.ts';

export const ruleSets = defineMessages({
  one: { zh: '规则集', en: 'Rule set' },
  intro: {
    zh: '多个策略包共用的业务规则：改一次，一起发布。',
    en: 'Business rules that packages share. Change them once, and publish them together.',
  },
  none: { zh: '还没有规则集', en: 'No rule set yet' },
  create: { zh: '新建规则集', en: 'New rule set' },
  createVerb: { zh: '创建', en: 'Create' },
  rename: { zh: '重命名', en: 'Rename' },
  save: { zh: '保存', en: 'Save' },
  name: { zh: '名称', en: 'Name' },
  description: { zh: '描述', en: 'Description' },
  rulesOn: { zh: '已启用的规则', en: 'Rules that are on' },
  packages: { zh: '策略包', en: 'Packages' },
  updatedAt: { zh: '更新时间', en: 'Updated' },
  hasDraft: { zh: '有草稿', en: 'Has a draft' },
  rulesHint: {
    zh: '策略包自己的词语会与这里的合并；它自己启用的其他规则会取代这里的同一条',
    en: 'A package’s own words are added to these. Any other rule that it has on takes the place of the one here',
  },
  leaveEffect: { zh: '规则中尚未保存的修改会丢失。', en: 'What you typed in the rules, and did not save, is lost.' },
  restoreEffect: {
    zh: '草稿中的规则会换成该版本的规则。发布之前，策略包不受影响。',
    en: 'That version’s rules take the place of the draft’s. No package changes until you publish.',
  },
  earlier: { zh: '更早的版本', en: 'Earlier versions' },
  delete: { zh: '删除', en: 'Delete' },
  deleteQuestion: { zh: '删除“{name}”？', en: 'Delete “{name}”?' },
  deleteEffect: {
    zh: '删除后无法恢复。用过它的策略包，其历史版本中的规则会保留。',
    en: 'This cannot be undone. Earlier versions of the packages that used it keep their rules.',
  },
  deleted: { zh: '规则集已删除', en: 'The rule set was deleted' },
});

/** On a package's Config tab. */
export const usedSet = defineMessages({
  label: { zh: '规则集：', en: 'Rule set:' },
  none: { zh: '未使用规则集。', en: 'It uses no rule set.' },
  seeAll: { zh: '查看规则集', en: 'See the rule sets' },
  choose: { zh: '选择规则集', en: 'Choose a rule set' },
  joinHint: {
    zh: '策略包自己的规则会保留，与规则集重复的部分除外。',
    en: 'The package keeps its own rules, except for what the set says too.',
  },
  leaveHint: {
    zh: '规则集现有的规则会成为策略包自己的规则，之后不再随规则集更新。',
    en: 'The set’s present rules become the package’s own, and no longer follow the set.',
  },
  behind: {
    zh: '规则集已是版本 {number}，这里用的是较早的版本。',
    en: 'The set is at version {number}, and this is an earlier one.',
  },
  takeNewest: { zh: '改用最新版本', en: 'Take the newest' },
  applies: { zh: '来自规则集，已启用', en: 'On, from the rule set' },
  replaced: { zh: '规则集的这条规则不适用', en: 'The set’s rule does not apply' },
  mayAddWords: {
    zh: '打开开关，可再添加本策略包自己的词语。',
    en: 'Switch the rule on to add words of this package’s own.',
  },
  ownWordsAdded: {
    zh: '以下是本策略包自己的设置，与上面的合并。',
    en: 'The package’s own settings below are added to these.',
  },
  mayReplace: {
    zh: '打开开关，可改用本策略包自己的设置。',
    en: 'Switch the rule on to use this package’s own settings instead.',
  },
  ownReplaces: { zh: '以下是本策略包自己的设置，取代上面的。', en: 'The package’s own settings below take its place.' },
});

export const setPackages = defineMessages({
  count: {
    zh: '{count, number} 个策略包在使用这个规则集',
    en: '{count, plural, one {# package uses} other {# packages use}} this set',
  },
  intakeHint: {
    zh: '最近 30 天的视频中通过业务规则的数量，受影响最大的排在前面。≈ 表示抽样估算',
    en: 'Videos of the last 30 days that pass the rules, the hardest hit first. ≈ marks an estimate from a part of them',
  },
  none: { zh: '还没有策略包使用这个规则集', en: 'No package uses this set yet' },
  noMatch: { zh: '没有匹配的策略包', en: 'No package matches' },
  search: { zh: '搜索策略包', en: 'Search packages' },
  shown: {
    zh: '第 {from, number}–{to, number} 个，共 {count, number} 个',
    en: '{from, number}–{to, number} of {count, number}',
  },
  package: { zh: '策略包', en: 'Package' },
  passNow: { zh: '现在通过', en: 'Pass now' },
  passAfter: { zh: '将通过', en: 'Would pass' },
  onPublish: { zh: '发布后', en: 'On publish' },
  notes: { zh: '说明', en: 'Notes' },
  added: { zh: '加入', en: 'Joins' },
  removed: { zh: '移出', en: 'Leaves' },
  leaves: { zh: '不再使用“{name}”', en: 'No longer uses “{name}”' },
  changes: { zh: '变更：{rules}', en: 'Changes: {rules}' },
  sameRules: { zh: '实际规则不变', en: 'Its rules stay the same' },
  draftOnly: { zh: '只更新草稿', en: 'Only its draft changes' },
  replaces: { zh: '用自己的设置：{rules}', en: 'Has its own: {rules}' },
  keepsDraft: { zh: '它的草稿不会被发布', en: 'Its draft stays unpublished' },
  inDraft: { zh: '只在草稿中使用，尚未发布', en: 'Only its draft uses the set' },
  behind: { zh: '仍在用版本 {number}', en: 'Still on version {number}' },
  unfit: { zh: '超出上限：{rules}', en: 'Over the limit: {rules}' },
  INTAKE_HALVES: { zh: '减少一半或更多', en: 'Falls by half or more' },
  INTAKE_MAY_HALVE: { zh: '可能减少一半或更多', en: 'May fall by half or more' },
  NOT_CHECKED: { zh: '未能估算', en: 'Not estimated' },
  choose: { zh: '选择策略包', en: 'Choose packages' },
  chooseHint: {
    zh: '发布规则集后生效。一个策略包只能使用一个规则集；移出的策略包会把现有规则留作自己的。',
    en: 'This takes effect when you publish the set. A package uses one set at most, and one that leaves keeps the rules as its own.',
  },
  filter: { zh: '按名称或负责人筛选', en: 'Filter by name or owner' },
  chooseAll: { zh: '全选（{count, number} 个）', en: 'All {count, number} shown' },
  chosen: { zh: '已选 {count, number} 个', en: '{count, number} chosen' },
});

export const setPublishing = defineMessages({
  question: { zh: '发布“{name}”及其策略包？', en: 'Publish “{name}” and its packages?' },
  published: {
    zh: '{count, number} 个策略包将发布新版本。',
    en: '{count, plural, =0 {No package gets} one {# package gets} other {# packages get}} a new version.',
  },
  added: { zh: '{count, number} 个加入规则集。', en: '{count, plural, one {# joins} other {# join}} the set.' },
  removed: {
    zh: '{count, number} 个移出规则集，保留现有规则。',
    en: '{count, plural, one {# leaves it, and keeps its} other {# leave it, and keep their}} rules.',
  },
  drafts: {
    zh: '{count, number} 个有草稿：草稿会同步更新，但不会被发布。',
    en: '{count, plural, one {# has a draft, which follows and stays} other {# have drafts, which follow and stay}} unpublished.',
  },
  stopped: {
    zh: '{count, number} 个已暂停或已完成，状态不变。',
    en: '{count, plural, one {# is paused or completed, and stays} other {# are paused or completed, and stay}} so.',
  },
  allOrNothing: { zh: '要么全部发布，要么都不发布。', en: 'Either all are published, or none is.' },
  halves: {
    zh: '{count, number} 个策略包通过的视频将会或可能减少一半或更多：{names}。',
    en: 'Intake would or may fall by half or more in {count, plural, one {# package} other {# packages}}: {names}.',
  },
  moved: {
    zh: '{count, number} 个策略包将不再使用原来的规则集：{names}。',
    en: '{count, plural, one {# package gives} other {# packages give}} up another set’s rules for these: {names}.',
  },
  unfit: {
    zh: '暂时不能发布：加上自己的词语或正则表达式后，{count, number} 个策略包超出上限：{names}。',
    en: 'This cannot be published. With their own words or expressions, {count, plural, one {# package is} other {# packages are}} over a limit: {names}.',
  },
  estimating: {
    zh: '正在估算影响：{done, number} / {count, number}',
    en: 'Estimating the effect: {done, number} of {count, number}',
  },
  unchecked: {
    zh: '{count, number} 个策略包的影响尚未估算出来。',
    en: 'The effect on {count, plural, one {# package} other {# packages}} has not been estimated.',
  },
  estimateAgain: { zh: '重新估算', en: 'Estimate again' },
  noneHalves: { zh: '没有策略包通过的视频会减少一半。', en: 'No package’s intake would fall by half.' },
  seeEach: { zh: '查看对每个策略包的影响', en: 'See the effect on each package' },
  done: {
    zh: '已发布规则集和 {count, number} 个策略包',
    en: 'Published the set and {count, plural, one {# package} other {# packages}}',
  },
  discardEffect: {
    zh: '对规则的修改，以及待加入、待移出的策略包都会撤销。已发布的内容不变。',
    en: 'The changes to the rules and to the choice of packages are dropped. What is published stays.',
  },
});

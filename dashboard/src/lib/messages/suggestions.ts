import type { StaleSuggestion, SuggestionKind } from '../../../../core/contracts/suggestions.ts';
import { defineMessages } from '../i18n/define-messages.ts';

export const suggestionKinds = defineMessages({
  covered: { zh: '被其他抓取单元覆盖', en: 'Covered by others' },
  barren: { zh: '长期无产出', en: 'Barren' },
  rejected: { zh: '几乎全被一条规则拒绝', en: 'Rejected by one rule' },
  saturated: { zh: '可能漏抓', en: 'Probably missing videos' },
}) satisfies Record<SuggestionKind, () => string>;

export const kindHints = defineMessages({
  covered: {
    zh: '继续运行的抓取单元也能抓到它们的视频。只靠彼此覆盖的两个抓取单元不会同时列出。',
    en: 'Sources that keep running find the same videos. Two that only cover each other are never both listed.',
  },
  barren: {
    zh: '已降到最慢的周期，仍然没有视频入库。',
    en: 'They are at the slowest period and still bring in nothing.',
  },
  rejected: {
    zh: '暂停抓取单元；如果是规则过严，请到配置中放宽。',
    en: 'Pause them, or loosen the rule in Config if it is the rule that is wrong.',
  },
  saturated: {
    zh: '每次运行都列满上限，排在后面的视频可能没有抓到。',
    en: 'Every run fills its listing, so videos beyond its end may never be seen.',
  },
}) satisfies Record<SuggestionKind, () => string>;

export const suggestions = defineMessages({
  summary: { zh: '全部采纳的效果', en: 'If you apply them all' },
  summaryHint: {
    zh: '任务数按当前周期推算未来 30 天；损失按 {range} 实际写库的视频计算。',
    en: 'Tasks are for the next 30 days at today’s periods. Losses are counted in the videos written from {range}.',
  },
  sources: { zh: '有建议的抓取单元', en: 'Sources to look at' },
  saved: { zh: '暂停节省的任务', en: 'Tasks saved by pausing' },
  lost: { zh: '损失的视频', en: 'Videos lost' },
  added: { zh: '提速增加的任务', en: 'Tasks added by speeding up' },
  of: { zh: '共 {count, number} 个', en: 'of {count, number}' },
  spending: {
    zh: '未来 30 天的 {count, number} 个任务花在哪里',
    en: 'Where the {count, number} tasks of the next 30 days go',
  },
  kept: { zh: '其余抓取单元', en: 'All other sources' },
  kind: { zh: '建议类型', en: 'Kind of suggestion' },
  counted: { zh: '{name}（{count, number}）', en: '{name} ({count, number})' },
  none: { zh: '没有发现浪费', en: 'No waste found' },
  noneHint: {
    zh: '已检查 {count, number} 个周期性抓取单元。抓取单元要运行过几次，才有足够依据给出建议。',
    en: '{count, plural, one {# recurring source was} other {# recurring sources were}} checked. A source needs several runs before there is evidence against it.',
  },
  noSources: { zh: '没有正在运行的周期性抓取单元', en: 'No recurring source is running' },
  noSourcesHint: {
    zh: '发布带有 Query 或账号的策略包，运行几次后这里会给出建议。',
    en: 'Publish the package with Queries or accounts. Suggestions appear after a few runs.',
  },
  noneOfKind: { zh: '这里没有剩余的建议', en: 'No suggestions are left here' },
  saves: {
    zh: '30 天节省 {count, number} 个任务',
    en: 'Saves {count, plural, one {# task} other {# tasks}} in 30 days',
  },
  adds: { zh: '30 天增加 {count, number} 个任务', en: 'Adds {count, plural, one {# task} other {# tasks}} in 30 days' },
  noTasks: { zh: '不增加任务', en: 'Adds no tasks' },
  loses: {
    zh: '损失 {count, number} 个视频',
    en: 'Loses {count, plural, =0 {no videos} one {# video} other {# videos}}',
  },
});

export const evidence = defineMessages({
  covered: {
    zh: '{runs, number} 次运行写库 {written, number} 个视频，其中 {covered, number} 个其他抓取单元也写库了，“{cover}”占 {shared, number} 个。',
    en: 'Other sources also wrote {covered, number} of the {written, plural, one {# video} other {# videos}} from its {runs, plural, one {# run} other {# runs}}; “{cover}” wrote {shared, number}.',
  },
  barren: {
    zh: '自 {since} 起连续 {runs, number} 次运行，列出 {candidates, number} 个视频，没有一个入库。',
    en: '{runs, plural, one {Its # run} other {# runs in a row}} since {since} listed {candidates, plural, =0 {no videos} one {# video} other {# videos}} and ingested nothing.',
  },
  rejected: {
    zh: '自 {since} 起的 {runs, number} 次运行列出 {candidates, number} 个视频，规则“{rule}”拒绝了 {rejected, number} 个，最常见的原因是“{reason}”。',
    en: 'The rule “{rule}” rejected {rejected, number} of the {candidates, number} videos listed in {runs, plural, one {# run} other {# runs}} since {since}, most often as “{reason}”.',
  },
  saturated: {
    zh: '自 {since} 起的 {runs, number} 次运行都列满了 {limit, number} 个的上限，{candidates, number} 个视频中有 {fresh, number} 个是新出现的。',
    en: 'Its {runs, plural, one {# run} other {# runs}} since {since} filled the listing of {limit, number}, and {fresh, number} of the {candidates, number} videos were new.',
  },
  coveredPart: { zh: '{share} 被覆盖', en: '{share} covered' },
  barrenPart: { zh: '入库 0 个', en: 'Nothing ingested' },
  rejectedPart: { zh: '{share} 被拒绝', en: '{share} rejected' },
  saturatedPart: { zh: '{share} 是新视频', en: '{share} new' },
});

export const blockingRule = defineMessages({
  title: { zh: '规则“{rule}”拒绝了几乎所有视频', en: 'The rule “{rule}” rejects nearly everything' },
  hint: {
    zh: '整个策略包都是如此，请先检查规则，再考虑暂停抓取单元。',
    en: 'This holds across the package, so check the rule before you pause any source.',
  },
  evidence: {
    zh: '自 {since} 起的最近 {runs, number} 次运行中，有 {reached, number} 个视频进入这条规则，{rejected, number} 个被拒绝，最常见的原因是“{reason}”。',
    en: 'In the latest {runs, number} runs, since {since}, it rejected {rejected, number} of the {reached, number} videos that reached it, most often as “{reason}”.',
  },
  setBy: {
    zh: '它的当前设置来自 {time} 发布的版本 {number}。',
    en: 'It has been set this way since version {number}, published {time}.',
  },
  ofCrawler: { zh: '这是爬虫自带的规则，不在策略包的配置中。', en: 'It is a crawler’s own rule, and not in Config.' },
  openRule: { zh: '查看规则', en: 'Open the rule' },
  openVersion: { zh: '版本 {number} 的改动', en: 'What version {number} changed' },
  openVideos: { zh: '被拒绝的视频', en: 'Rejected videos' },
});

export const applying = defineMessages({
  pause: { zh: '暂停', en: 'Pause' },
  pauseQuestion: { zh: '暂停“{name}”？', en: 'Pause “{name}”?' },
  pauseAll: { zh: '全部暂停（{count, number}）', en: 'Pause all {count, number}' },
  pauseAllQuestion: { zh: '暂停这 {count, number} 个抓取单元？', en: 'Pause these {count, number} sources?' },
  pauseEffect: {
    zh: '30 天节省 {tasks, number} 个任务。按 {range} 计，会损失 {lost, number} 个只有被暂停抓取单元写库的视频。可随时在“抓取详情”中恢复。',
    en: 'This saves {tasks, plural, one {# task} other {# tasks}} in 30 days. From {range} it would have lost {lost, plural, =0 {no videos} one {# video} other {# videos}}. You can resume under Sources at any time.',
  },
  paused: {
    zh: '已暂停 {count, number} 个抓取单元。',
    en: 'Paused {count, plural, one {# source} other {# sources}}.',
  },
  speedUp: { zh: '周期改为 {period}', en: 'Set period to {period}' },
  speedUpQuestion: { zh: '加快“{name}”？', en: 'Run “{name}” more often?' },
  speedUpEffect: {
    zh: '周期立即从 {from} 改为 {to}，30 天增加 {tasks, number} 个任务。',
    en: 'Its period goes from {from} to {to} at once, which adds {tasks, plural, one {# task} other {# tasks}} in 30 days.',
  },
  spedUp: { zh: '周期已修改。', en: 'The period is changed.' },
  raise: { zh: '上限提高到 {limit, number}', en: 'Raise limit to {limit, number}' },
  raiseQuestion: { zh: '提高单次抓取上限？', en: 'Raise the listing limit?' },
  raiseEffect: {
    zh: '上限 {limit, number} 会写入草稿，适用于本策略包的所有抓取单元，发布后生效。',
    en: 'A limit of {limit, number} goes into the draft. Once published, it holds for every source of this package.',
  },
  raised: { zh: '已写入草稿，发布后生效。', en: 'Saved to the draft. Publish it to take effect.' },
  inDraft: { zh: '上限 {limit, number} 待发布', en: 'Limit of {limit, number} awaits publishing' },
  stale: { zh: '未做任何修改：{reason}列表已刷新。', en: 'Nothing was changed. {reason} The list is up to date now.' },
});

export const staleReasons = defineMessages({
  NOT_RUNNING: { zh: '该抓取单元已不在运行。', en: 'The source is no longer running.' },
  NO_LONGER_SUGGESTED: { zh: '这条建议已不再成立。', en: 'This suggestion no longer holds.' },
  LOSES_MORE: { zh: '现在的损失会比页面上显示的更多。', en: 'It would now lose more videos than the page said.' },
  LIST_CHANGED: {
    zh: '打开页面后，建议的抓取单元有了变化。',
    en: 'The suggested sources have changed since the page loaded.',
  },
}) satisfies Record<StaleSuggestion['reason'], () => string>;

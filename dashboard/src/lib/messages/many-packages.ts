import { defineMessages } from '../i18n/define-messages.ts';

export const selection = defineMessages({
  label: { zh: '已选的策略包', en: 'Selected packages' },
  count: { zh: '已选 {count, number} 个', en: '{count, number} selected' },
  allThatMatch: { zh: '选择全部匹配项', en: 'Select all that match' },
  onlyFirst: {
    zh: '一次最多 {count, number} 个，已选中最新创建的这些。',
    en: 'At most {count, number} at a time, so the newest are selected.',
  },
  clear: { zh: '取消选择', en: 'Clear' },
});

export const actionVerbs = defineMessages({
  publish: { zh: '发布', en: 'Publish' },
  pause: { zh: '暂停', en: 'Pause' },
  resume: { zh: '恢复', en: 'Resume' },
});

export const actionEffects = defineMessages({
  publish: {
    zh: '每份草稿将成为新版本，新增的 Query 和账号立即开始调度。此后又被修改的草稿不会发布。',
    en: 'Each draft becomes a new version, and its new Queries and accounts are due at once. A draft that changes after this summary is left out.',
  },
  pause: {
    zh: '不再创建新任务，已运行的任务允许完成。',
    en: 'No new task starts. Runs under way may finish.',
  },
  resume: {
    zh: '按原有周期继续调度。未发布的修改仍留在草稿中。',
    en: 'Their sources run again at their periods. Unpublished changes stay in the drafts.',
  },
});

export const actionsToCome = defineMessages({
  pause: { zh: '将暂停', en: 'Will be paused' },
  resume: { zh: '将恢复', en: 'Will be resumed' },
});

export const actionsDone = defineMessages({
  publish: { zh: '已发布', en: 'Published' },
  pause: { zh: '已暂停', en: 'Paused' },
  resume: { zh: '已恢复', en: 'Resumed' },
});

export const many = defineMessages({
  title: { zh: '批量{verb}', en: '{verb} packages' },
  question: {
    zh: '{verb} {count, number} 个策略包',
    en: '{verb} {count, plural, one {# package} other {# packages}}',
  },
  summary: {
    zh: '共 {total, number} 个：{ready, number} 个可以执行，{skipped, number} 个跳过。',
    en: '{total, number} selected: {ready, number} ready, {skipped, number} left out.',
  },
  result: { zh: '{done}：{total, number} 个中的 {count, number} 个', en: '{done}: {count, number} of {total, number}' },
  checking: { zh: '正在检查：{count, number} / {total, number}', en: 'Checking: {count, number} of {total, number}' },
  estimating: {
    zh: '正在估算新规则对入库量的影响，还剩 {count, number} 个策略包。',
    en: 'Estimating what the new rules do to intake: {count, plural, one {# package} other {# packages}} to go.',
  },
  happens: { zh: '结果', en: 'What happens' },
  leftOut: { zh: '跳过', en: 'Left out' },
  notDone: { zh: '未执行', en: 'Not done' },
  becomes: { zh: '成为版本 {number}', en: 'Becomes version {number}' },
  settings: { zh: '{count, number} 项设置有修改', en: '{count, plural, one {# setting} other {# settings}} changed' },
  staysPaused: { zh: '仍保持暂停', en: 'Stays paused' },
  catchUp: {
    zh: '补跑：暂停期间错过执行的抓取单元立即各跑一次',
    en: 'Catch up: run each source that missed a run once, now',
  },
  close: { zh: '关闭', en: 'Close' },
});

import { defineMessages } from '../i18n/define-messages.ts';

export const platformText = defineMessages({
  startedToday: { zh: '今日已启动任务', en: 'Tasks started today' },
  ofBudget: { zh: '/ 每日预算 {budget, number}', en: 'of a daily budget of {budget, number}' },
  noBudget: { zh: '预算不限', en: 'with no daily limit' },
  remaining: { zh: '剩余预算', en: 'Budget left' },
  unlimited: { zh: '不限', en: 'No limit' },
  spent: { zh: '预算已用完', en: 'Budget spent' },
  due: { zh: '今日待启动', en: 'Still due today' },
  heldBack: {
    zh: '有 {count, number} 个任务超出今日预算，将按优先级顺延。',
    en: '{count, plural, one {# task is} other {# tasks are}} over today’s budget, and will wait, lowest priority first.',
  },
  refused: {
    zh: '自 {time} 起大量账号被拒绝访问，期间不会因此暂停这些账号。',
    en: 'Many accounts have been refused since {time}. They are not paused while this lasts.',
  },
  workersRefused: {
    zh: '自 {time} 起爬虫 {workers} 访问大量账号被拒绝，期间不会因此暂停这些账号。',
    en: 'Many accounts have been refused to {workers} since {time}. They are not paused while this lasts.',
  },
  ladder: { zh: '自动调频', en: 'Period ladder' },
  moving: { zh: '正常', en: 'Moving' },
  frozen: { zh: '已冻结', en: 'Frozen' },
  frozenSince: { zh: '自 {time} 起冻结', en: 'Frozen since {time}' },
  cooldown: { zh: '限流冷却', en: 'Cool-down' },
  coolingDown: { zh: '冷却中', en: 'Cooling down' },
  coolingUntil: { zh: '至 {time}', en: 'Until {time}' },
  noCooldown: { zh: '无', en: 'None' },
  setBudget: { zh: '设置预算', en: 'Set budget' },
  budgetOf: { zh: '{platform} 的每日预算', en: 'Daily budget of {platform}' },
  budget: { zh: '每日任务数', en: 'Tasks a day' },
  budgetHint: {
    zh: '留空为不限，0 为不启动新任务。高优先级先用，重试不计入。',
    en: 'Empty is no limit, and 0 starts nothing. Higher priorities come first, and retries are free.',
  },
  save: { zh: '保存', en: 'Save' },
  saved: { zh: '已更新 {platform}', en: 'Updated {platform}' },
  freeze: { zh: '冻结调频', en: 'Freeze ladder' },
  freezeTitle: { zh: '冻结 {platform} 的自动调频？', en: 'Freeze the ladder of {platform}?' },
  freezeEffect: {
    zh: '任务照常运行，但解冻前不会自动升频或降频。',
    en: 'Tasks go on running, but no period moves automatically until you unfreeze it.',
  },
  unfreeze: { zh: '解冻调频', en: 'Unfreeze ladder' },
  endCooldown: { zh: '结束冷却', en: 'End cool-down' },
  endTitle: { zh: '结束 {platform} 的冷却？', en: 'End the cool-down of {platform}?' },
  endEffect: {
    zh: '任务会立即恢复派发。若平台仍在限流，会再次进入冷却。',
    en: 'Its tasks are handed out again at once. If the platform still limits them, a new cool-down begins.',
  },
});

export const revert = defineMessages({
  title: { zh: '撤销自动调频', en: 'Revert automatic period changes' },
  hint: {
    zh: '爬虫故障导致误调频时，先冻结平台，再撤销这段时间的调整。人工修改和已锁定的周期不受影响。',
    en: 'When a broken crawler has moved periods, freeze the platform, then take the changes back. Changes by hand and locked periods stay.',
  },
  from: { zh: '开始（新加坡时间）', en: 'From (Singapore time)' },
  to: { zh: '结束（新加坡时间）', en: 'To (Singapore time)' },
  toHint: { zh: '留空为现在', en: 'Empty means now' },
  allPlatforms: { zh: '全部平台', en: 'All platforms' },
  preview: { zh: '试运行', en: 'Dry run' },
  nothing: { zh: '这段时间内没有可撤销的自动调频。', en: 'No automatic change in this span can be reverted.' },
  would: {
    zh: '将恢复 {count, number} 个抓取单元的周期，目前尚未做任何修改。',
    en: '{count, plural, one {# source} other {# sources}} would get the earlier period back. Nothing has changed yet.',
  },
  firstShown: { zh: '仅列出前 {count, number} 个', en: 'Only the first {count, number} are listed' },
  source: { zh: '抓取单元', en: 'Source' },
  present: { zh: '当前周期', en: 'Period now' },
  restored: { zh: '恢复为', en: 'Goes back to' },
  nextRun: { zh: '下次执行时间', en: 'Next run' },
  apply: { zh: '撤销', en: 'Revert' },
  applyTitle: {
    zh: '恢复 {count, number} 个抓取单元的周期？',
    en: 'Revert {count, plural, one {# source} other {# sources}}?',
  },
  applyEffect: {
    zh: '每个抓取单元恢复到这段时间内首次自动调频之前的周期，此后的自动调频一并撤销。',
    en: 'Each gets the period it had before its first automatic change in the span. Later automatic changes go too.',
  },
  done: {
    zh: '已恢复 {count, number} 个抓取单元的周期',
    en: 'Reverted {count, plural, one {# source} other {# sources}}',
  },
});

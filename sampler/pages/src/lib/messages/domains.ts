import { defineMessages } from '../../../../../dashboard/src/lib/i18n/define-messages.ts';

export const domains = defineMessages({
  none: { zh: '还没有判定过域名。提交一些即可开始。', en: 'No domain has been judged yet. Submit some to begin.' },
  submitTitle: { zh: '提交域名', en: 'Submit domains' },
  submit: { zh: '提交', en: 'Submit' },
  hostNames: { zh: '主机名', en: 'Host names' },
  hostNamesHint: {
    zh: '每行一个，或用逗号、空格分隔；不带 https:// 和路径。一次最多 10,000 个。',
    en: 'One a line, or parted by commas or spaces, without https:// or a path. At most 10,000 at once.',
  },
  submitted: {
    zh: '新入队 {queued, number} 个，已判定 {judged, number} 个',
    en: '{queued, number} newly queued, {judged, number} judged already',
  },
  waiting: {
    zh: '{count, number} 个域名正在等待判定或复核。',
    en: '{count, plural, one {# domain waits} other {# domains wait}} to be judged or rechecked.',
  },
  seeTasks: { zh: '查看任务', en: 'See the tasks' },
});

export const rule = defineMessages({
  title: { zh: '判定规则', en: 'Rule' },
  notJudged: { zh: '该域名尚未判定', en: 'This domain has not been judged' },
  notJudgedHint: {
    zh: '提交后，结论一出就会显示在这里。',
    en: 'Once it is submitted, its verdict appears here as soon as there is one.',
  },
  pending: { zh: '任务：{kind}（{state}）。', en: 'Task: {kind} ({state}).' },
  failures: { zh: '连续失败次数', en: 'Failures in a row' },
  recheck: { zh: '立即复核', en: 'Recheck now' },
  rechecking: { zh: '已加入复核队列', en: 'The recheck is queued' },
  deferred: { zh: '今日复核次数已用完，该复核将顺延', en: 'Today’s rechecks are used up, so this one waits' },
  overrule: { zh: '改判', en: 'Overrule' },
  overruleTitle: { zh: '改判 {domain}', en: 'Overrule {domain}' },
  overruleHint: {
    zh: '改判会通知调度器并记入审计，撤销前一直有效。',
    en: 'The scheduler is told, and the audit trail records it. It holds until it is undone.',
  },
  ssrWarning: {
    zh: '调度器将丢弃该域名的后续链接。如果它其实是客户端渲染，内容会永久丢失。',
    en: 'The scheduler will drop this domain’s links. If it is client-rendered after all, its content is lost for good.',
  },
  overruled: { zh: '已改判', en: 'The verdict is overruled' },
  overruledBy: {
    zh: '{actor} 于 {time} 改判：{reason}（原结论：{base}）',
    en: 'Overruled by {actor} on {time}: {reason} (without it: {base})',
  },
  hintedBy: { zh: '{claimant} 于 {time} 回报。', en: 'Reported by {claimant} on {time}.' },
  undo: { zh: '撤销改判', en: 'Undo the overrule' },
  undoEffect: {
    zh: '结论将恢复为 {base}，并通知调度器。',
    en: 'The verdict goes back to {base}, and the scheduler is told.',
  },
  undone: { zh: '改判已撤销', en: 'The overrule is undone' },
  history: { zh: 'ratio 历史', en: 'Ratio history' },
  noHistory: { zh: '还没有采样记录', en: 'No sampling is on record' },
  drift: { zh: '与此前中位数之差', en: 'Drift from the median' },
  effect: { zh: '结果', en: 'Effect' },
  audit: { zh: '审计记录', en: 'Audit trail' },
  noAudit: { zh: '没有人改动过这个结论', en: 'Nobody has changed this verdict' },
  actor: { zh: '操作人', en: 'Who' },
  action: { zh: '操作', en: 'Action' },
});

export const samplingEffects = defineMessages({
  set: { zh: '写入结论', en: 'Set the verdict' },
  confirmed: { zh: '结论不变', en: 'Confirmed it' },
  changed: { zh: '结论改变', en: 'Changed it' },
  held: { zh: '等待第二次 ssr 确认', en: 'Waits for a second ssr' },
  ignored: { zh: '采样失败，保留原结论', en: 'Failed, so the verdict stays' },
  exported: { zh: '导出给外部', en: 'Exported the domain' },
});

export const samplerActions = defineMessages({
  overrule: { zh: '改判', en: 'Overruled' },
  undo_overrule: { zh: '撤销改判', en: 'Undid the overrule' },
  hint: { zh: '外部回报', en: 'Reported a hint' },
});

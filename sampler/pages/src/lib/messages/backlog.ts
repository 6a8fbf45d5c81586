import { defineMessages } from '../../../../../dashboard/src/lib/i18n/define-messages.ts';

export const backlog = defineMessages({
  title: { zh: '积压', en: 'Backlog' },
  hint: {
    zh: '合计为其后四项之和。速度取所有实例近 15 分钟的判定。',
    en: 'The total is the sum of the next four. The rate is that of all instances in the last 15 minutes.',
  },
  total: { zh: '待判定合计', en: 'Left to judge' },
  due: { zh: '已到期，未入队', en: 'Due, not yet queued' },
  rate: { zh: '每小时判定数', en: 'Domains an hour' },
  empty: { zh: '没有待判定的域名。', en: 'Nothing is left to judge.' },
  finishing: {
    zh: '按近期速度，预计 {time} 完成（{left}）。',
    en: 'At the recent rate, it will be done at {time} ({left}).',
  },
  minutes: { zh: '约 {count, number} 分钟后', en: 'in about {count, plural, one {# minute} other {# minutes}}' },
  hours: { zh: '约 {count, number} 小时后', en: 'in about {count, number} hours' },
  days: { zh: '约 {count, number} 天后', en: 'in about {count, number} days' },
  measuring: {
    zh: '完成时间未知：近期完成的判定太少，还算不出速度。',
    en: 'The finishing time is unknown: too few judgements have ended lately to give a rate.',
  },
  putOff: {
    zh: '完成时间未知：剩下的任务都已延后，最早的在 {time} 开始。',
    en: 'The finishing time is unknown: every task that is left is delayed, the first until {time}.',
  },
  lastError: { zh: '任务遇到的错误：{error}', en: 'A task’s last error: {error}' },
  tooSlow: {
    zh: '按这个速度，无法在再次到期前判完全部 {count, number} 个域名，每小时至少需要 {needed, number} 个。请给下载器扩容，或增加采样器实例。',
    en: 'At this rate the {count, number} domains cannot all be judged before they are due again. That needs {needed, number} an hour. Give the downloader more room, or add an instance.',
  },
});

export const stallCauses = defineMessages({
  errors: {
    zh: '已停滞：至少 5 分钟没有判定完成，任务一直在等待或重试。',
    en: 'Stalled: no judgement has ended for 5 minutes or more, and tasks keep waiting or being tried again.',
  },
  not_running: {
    zh: '已停滞：有任务在排队，但没有实例领取。请查看采样器的日志。',
    en: 'Stalled: tasks are queued, but no instance takes them. See the sampler’s log.',
  },
  slow: {
    zh: '已停滞：进行中的判定至少 5 分钟没有一个完成，也没有报错。请检查下载器是否过载。',
    en: 'Stalled: none of the running judgements has ended for 5 minutes or more, and none has an error. Check the downloader’s load.',
  },
});

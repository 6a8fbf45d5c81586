import { defineMessages } from '../i18n/define-messages.ts';

export const failedTasks = defineMessages({
  title: { zh: '失败的任务', en: 'Failed tasks' },
  hint: {
    zh: '重试用尽后仍未成功的任务，按失败时间倒序',
    en: 'Tasks that used up their retries, the latest failure first',
  },
  cause: { zh: '原因与时间', en: 'Why and when' },
  noCause: { zh: '未注明原因', en: 'No reason given' },
  leaseRanOut: {
    zh: '爬虫领取了任务，但没有按时完成，也没有续租。',
    en: 'A worker took the task, and neither finished nor renewed it in time.',
  },
  lastAttempt: { zh: '最后一次尝试', en: 'Last attempt' },
  attempt: { zh: '第 {number} 次', en: 'Attempt {number}' },
  attemptBy: { zh: '第 {number} 次，爬虫 {worker}', en: 'Attempt {number}, by {worker}' },
  viewRun: { zh: '查看这次运行', en: 'View this run' },
  notReported: { zh: '没有上报，不计入运行次数', en: 'No report, so not counted as a run' },
});

import { defineMessages } from '../i18n/define-messages.ts';

export const queues = defineMessages({
  quality: {
    zh: '内容不可能成立的上报。它们被完整保留，不计入任何指标。',
    en: 'Reports that cannot be true. They are kept whole, and count in no figure.',
  },
  unassigned: {
    zh: '没有明确归属的上报。指定 Query 或账号后才会计入，绝不默认归到某个策略包。',
    en: 'Reports that do not say where they belong. They count once they are assigned, and never in a default package.',
  },
  summary: { zh: '按原因和抓取单元汇总', en: 'By reason and source' },
  total: { zh: '共 {count, number} 条上报', en: '{count, plural, one {# report} other {# reports}}' },
  empty: { zh: '没有待处理的上报', en: 'No report is waiting' },
  anyReason: { zh: '全部原因', en: 'Any reason' },
  anyPlatform: { zh: '全部平台', en: 'Any platform' },
  claimedPackage: { zh: '上报的策略包', en: 'Claimed package' },
  claimedSource: { zh: '上报的抓取单元', en: 'Claimed source' },
  reports: { zh: '上报数', en: 'Reports' },
  lastReceived: { zh: '最近接收', en: 'Last received' },
  received: { zh: '接收时间', en: 'Received' },
  run: { zh: '运行', en: 'Run' },
  revision: { zh: '修订号', en: 'Revision' },
  detail: { zh: '详情', en: 'Detail' },
  sender: { zh: '发送方', en: 'Sent by' },
  assignedTo: { zh: '已指定给', en: 'Assigned to' },
  handled: { zh: '最近处理', en: 'Last handled' },
  inspect: { zh: '查看', en: 'Inspect' },
  item: { zh: '第 {id} 号上报', en: 'Held report {id}' },
  message: { zh: '完整消息', en: 'The whole message' },
  base64: {
    zh: '消息不是 UTF-8 文本，以 base64 显示。',
    en: 'The message is not UTF-8 text, so it is shown in base64.',
  },
  indent: { zh: '格式化', en: 'Indent' },
  select: { zh: '选择 {name}', en: 'Select {name}' },
  selectPage: { zh: '选择本页全部', en: 'Select this page' },
  selectAll: { zh: '选择全部 {count, number} 条', en: 'Select all {count, number}' },
  selected: { zh: '已选 {count, number} 条', en: '{count, number} selected' },
  question: { zh: '{verb} {count, number} 条上报', en: '{verb} {count, plural, one {# report} other {# reports}}' },
  note: { zh: '原因（可选）', en: 'Reason (optional)' },
  noteHint: { zh: '记入审计日志', en: 'Kept in the audit log' },
  outcome: {
    zh: '已处理 {handled, number} 条，跳过 {skipped, number} 条',
    en: '{handled, number} handled, {skipped, number} skipped',
  },
  findSource: { zh: '搜索 Query 或账号', en: 'Find a Query or account' },
  source: { zh: '指定给', en: 'Assign to' },
  moreSources: { zh: '还有更多，请继续输入以缩小范围。', en: 'There are more. Keep typing to narrow them.' },
  chooseSource: { zh: '请选择一个 Query 或账号。', en: 'Choose a Query or an account.' },
});

export const queueVerbs = defineMessages({
  assign: { zh: '指定归属', en: 'Assign' },
  retry: { zh: '重试', en: 'Retry' },
  dismiss: { zh: '忽略', en: 'Dismiss' },
  reopen: { zh: '重新打开', en: 'Reopen' },
});

export const queueEffects = defineMessages({
  assign: {
    zh: '上报将计入该抓取单元及其策略包；已固化的日期会留下修订记录。',
    en: 'They will count for that source and its package. A sealed day gets a revision record.',
  },
  retry: {
    zh: '按此刻收到重新检查；仍不通过的会留在队列中。',
    en: 'They are checked again, as received now. Any that still fail stay here.',
  },
  dismiss: {
    zh: '从待处理列表移除；消息仍会保留，可重新打开。',
    en: 'They leave the open list. They are kept, and can be reopened.',
  },
  reopen: { zh: '放回待处理列表。', en: 'They return to the open list.' },
});

export const heldStatuses = defineMessages({
  open: { zh: '待处理', en: 'Open' },
  resolved: { zh: '已解决', en: 'Resolved' },
  dismissed: { zh: '已忽略', en: 'Dismissed' },
  all: { zh: '全部', en: 'All' },
});

export const qualityReasons = defineMessages({
  MALFORMED: { zh: '不是运行上报', en: 'Not a run report' },
  TOO_LARGE: { zh: '消息过大', en: 'Too large' },
  STAGE_SKIPPED: { zh: '跳过了处理环节', en: 'A stage was skipped' },
  COUNTS_GROW: { zh: '漏斗数量不降反升', en: 'Counts grow along the funnel' },
  NO_CONTENT_URL: { zh: '写库的视频缺少内容链接', en: 'Written without a content URL' },
  STARTS_IN_FUTURE: { zh: '开始时间在未来', en: 'Starts in the future' },
  TIME_OUT_OF_RANGE: { zh: '时间超出范围', en: 'A time is out of range' },
  LEASED_TO_OTHER_SOURCE: { zh: '该运行属于其他抓取单元', en: 'Leased for another source' },
  REVISION_CONFLICT: { zh: '同一修订号内容不同', en: 'Same revision, other content' },
  WAREHOUSE_REFUSED: { zh: '数据仓库拒绝写入', en: 'Refused by the warehouse' },
});

export const unassignedReasons = defineMessages({
  NO_PACKAGE: { zh: '缺少策略包', en: 'No package' },
  UNKNOWN_SOURCE: { zh: '未知抓取单元', en: 'Unknown source' },
  SOURCE_OF_OTHER_PACKAGE: { zh: '抓取单元属于其他策略包', en: 'Source of another package' },
});

const REASONS = new Map(Object.entries({ ...qualityReasons, ...unassignedReasons }));
export const heldReasonName = (code: string): string => REASONS.get(code)?.() ?? code;

import type { SkipReason } from '../../../../core/contracts/queues.ts';
import { QUALITY_REASON_NAMES } from '../../../../core/reason-names.ts';
import { defineMessages } from '../i18n/define-messages.ts';
import { wordFor } from '../i18n/word-for.ts';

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
  leasedFor: { zh: '领取的抓取单元', en: 'Leased for' },
  original: { zh: '服务器的原始记录', en: 'As the server recorded it' },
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
  question: { zh: '{verb}：{count, number} 条上报', en: '{verb} {count, plural, one {# report} other {# reports}}' },
  note: { zh: '原因（可选）', en: 'Reason (optional)' },
  noteHint: { zh: '记入操作审计', en: 'Kept in the audit log' },
  handledAll: { zh: '已处理 {count, number} 条', en: '{count, number} handled' },
  skippedFor: { zh: '跳过 {count, number} 条：{reason}', en: '{count, number} skipped: {reason}' },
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
  unassign: { zh: '撤回归属', en: 'Unassign' },
  retry: { zh: '重试', en: 'Retry' },
  dismiss: { zh: '忽略', en: 'Dismiss' },
  reopen: { zh: '重新打开', en: 'Reopen' },
});

export const queueEffects = defineMessages({
  assign: {
    zh: '上报连同同一运行的其他修订，将计入该抓取单元及其策略包；仍通不过检查的会被跳过。已固化的日期会留下修订记录。之后可以撤回。',
    en: 'They will count for that source and its package, with the other revisions of their runs. Any that would still fail a check are skipped. A sealed day gets a revision record. You can take this back.',
  },
  unassign: {
    zh: '上报连同同一运行的其他修订将不再计入，并回到待处理列表。已固化的日期会留下修订记录。',
    en: 'They stop counting, with the other revisions of their runs, and return to the open list. A sealed day gets a revision record.',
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
  undone: { zh: '已撤销', en: 'Undone' },
  all: { zh: '全部', en: 'All' },
});

export const qualityReasons = defineMessages(QUALITY_REASON_NAMES);

export const unassignedReasons = defineMessages({
  NO_PACKAGE: { zh: '缺少策略包', en: 'No package' },
  UNKNOWN_SOURCE: { zh: '未知抓取单元', en: 'Unknown source' },
  SOURCE_OF_OTHER_PACKAGE: { zh: '抓取单元属于其他策略包', en: 'Source of another package' },
});

const REASONS = new Map(Object.entries({ ...qualityReasons, ...unassignedReasons }));
export const heldReasonName = (code: string): string => REASONS.get(code)?.() ?? code;

/** What holds for every report with that reason. */
export const heldExplanations = defineMessages({
  MALFORMED: { zh: '这条消息不符合运行上报的格式。', en: 'The message is not in the form of a run report.' },
  TOO_LARGE: { zh: '超过了单条上报的大小或视频数上限。', en: 'It is over the size or the candidates of one report.' },
  STAGE_SKIPPED: {
    zh: '有视频没有通过前一环节，却有后一环节的记录。',
    en: 'A video has a step of one stage without passing the stage before.',
  },
  COUNTS_GROW: { zh: '后一环节的数量多于前一环节。', en: 'A stage holds more than the one before it.' },
  NO_CONTENT_URL: {
    zh: '有视频通过了规范化，但它的链接不是视频地址。',
    en: 'A candidate passed canonicalizing, but its URL is not a video’s.',
  },
  STARTS_IN_FUTURE: { zh: '开始时间比接收时间晚 5 分钟以上。', en: 'It starts over 5 minutes after it was received.' },
  TIME_OUT_OF_RANGE: { zh: '有时间过早或过晚，无法保存。', en: 'A time is too early or too late to be stored.' },
  LEASED_TO_OTHER_SOURCE: {
    zh: '这次运行是为另一个抓取单元领取的。',
    en: 'The run was leased for another source.',
  },
  REVISION_CONFLICT: {
    zh: '该运行的这个修订号已有不同的内容，请用更高的修订号上报。',
    en: 'This revision of the run already has other content. Send a higher revision.',
  },
  WAREHOUSE_REFUSED: {
    zh: '数据仓库不接受其中的数据，排除原因后可以重试。',
    en: 'The warehouse did not take its data. Retry it once the cause is mended.',
  },
  NO_PACKAGE: { zh: '上报没有写明策略包。', en: 'The report names no package.' },
  UNKNOWN_SOURCE: { zh: '上报所写的 Query 或账号不存在。', en: 'There is no such Query or account.' },
  SOURCE_OF_OTHER_PACKAGE: {
    zh: '该抓取单元不属于上报所写的策略包。',
    en: 'The source is not in the package that the report names.',
  },
});

export const heldDetails = defineMessages({
  grows: {
    zh: '“{figure}”为 {count, number}，多于“{earlier}”的 {earlier_count, number}。',
    en: '“{figure}” is {count, number}, more than the {earlier_count, number} of “{earlier}”.',
  },
  skips: {
    zh: '视频 {candidate} 没有通过“{skipped}”，却有“{stage}”的记录。',
    en: 'Candidate {candidate} has a step of “{stage}” without passing “{skipped}”.',
  },
  stepTime: {
    zh: '视频 {candidate} 的处理时间 {time} 无法保存。',
    en: 'Candidate {candidate} was processed at {time}, which cannot be stored.',
  },
  noUrl: {
    zh: '视频 {candidate} 通过了规范化，但它的链接不是视频地址。',
    en: 'Candidate {candidate} passed canonicalizing, but its URL is not a video’s.',
  },
  early: {
    zh: '开始时间 {time} 比接收时间晚 5 分钟以上。',
    en: 'It starts at {time}, over 5 minutes after it was received.',
  },
  ancient: { zh: '开始时间 {time} 过早，无法保存。', en: 'It starts at {time}, too early to be stored.' },
  leased: { zh: '这次运行是为“{name}”领取的。', en: 'The run was leased for “{name}”.' },
  owner: { zh: '该抓取单元属于“{name}”。', en: 'The source belongs to “{name}”.' },
});

export const skipReasons = defineMessages({
  ALREADY_OPEN: { zh: '本来就是待处理状态。', en: 'Already open.' },
  ALREADY_RESOLVED: { zh: '已经解决。', en: 'Already resolved.' },
  ALREADY_DISMISSED: { zh: '已经忽略。', en: 'Already dismissed.' },
  BATCH_UNDONE: { zh: '所属的回补已撤销。', en: 'The backfill was undone.' },
  NOT_A_REPORT: { zh: '消息不是运行上报，无法计入。', en: 'Not a run report, so it can never count.' },
  NAMES_ITS_SOURCE: {
    zh: '上报本身已写明另一个有效的抓取单元，请改用重试。',
    en: 'The report names another source that is sound. Retry it instead.',
  },
  NOT_ASSIGNED: { zh: '没有指定过归属。', en: 'Not assigned.' },
  BEING_UNASSIGNED: { zh: '正在撤回归属，请稍后再试。', en: 'The assignment is being taken back. Try again shortly.' },
  REPLACED: {
    zh: '该运行后来另有上报，现在计入的是那一条；如需更正，请用更高的修订号上报。',
    en: 'The run now counts through a report that came later. Send a higher revision to correct it.',
  },
}) satisfies Record<SkipReason, unknown>;

export const skipReasonName = (code: string): string => wordFor({ ...skipReasons, ...heldExplanations }, code);

/** What the server notes when no reason is given, by its own words. */
export const defaultNotes = defineMessages({
  'Assigned from the quality queue': { zh: '在数据质量队列中指定归属', en: 'Assigned from the quality queue' },
  'Assigned from the unassigned queue': { zh: '在待归属队列中指定归属', en: 'Assigned from the unassigned queue' },
  'Retried from the quality queue': { zh: '在数据质量队列中重试', en: 'Retried from the quality queue' },
  'Retried from the unassigned queue': { zh: '在待归属队列中重试', en: 'Retried from the unassigned queue' },
  'Assignment taken back': { zh: '撤回归属', en: 'Assignment taken back' },
});

import { defineMessages } from '../i18n/define-messages.ts';

export const backfills = defineMessages({
  add: { zh: '回补历史上报', en: 'Load past reports' },
  addHint: { zh: '先试运行查看哪些日期会变化，确认后才导入。', en: 'A dry run first shows which days would change.' },
  drop: { zh: '拖入或选择 NDJSON 文件', en: 'Drop or choose an NDJSON file' },
  dropHint: {
    zh: '每行一条运行上报，最大 {megabytes} MB。更大的文件以及 gzip、Arrow、Parquet 请使用 crawlbook backfill。',
    en: 'One run report a line, up to {megabytes} MB. Larger files, gzip, Arrow and Parquet go through crawlbook backfill.',
  },
  checking: { zh: '正在试运行…', en: 'Running the dry run…' },
  tooLarge: {
    zh: '{name} 超过 {megabytes} MB，请使用 crawlbook backfill 导入。',
    en: '{name} is over {megabytes} MB. Load it with crawlbook backfill.',
  },
  otherFormat: {
    zh: '{name} 不是 UTF-8 编码的 NDJSON，请使用 crawlbook backfill 导入。',
    en: '{name} is not NDJSON in UTF-8. Load it with crawlbook backfill.',
  },
  dryRun: { zh: '{name} 的试运行', en: 'Dry run of {name}' },
  wouldChange: {
    zh: '{count, number} 个日期将变化。尚未导入任何数据。',
    en: '{count, plural, =0 {No day} one {# day} other {# days}} would change. Nothing is loaded yet.',
  },
  new: { zh: '新增', en: 'New' },
  repeated: { zh: '重复', en: 'Repeated' },
  superseded: { zh: '已被更高修订取代', en: 'Superseded' },
  held: { zh: '进入队列', en: 'Held' },
  heldFor: {
    zh: '{reason}：{count, number} 条，例如运行 {run}。{detail}',
    en: '{reason}: {count, number}. For example run {run}. {detail}',
  },
  changedDays: { zh: '将变化的日期', en: 'Days that would change' },
  sealed: { zh: '已固化', en: 'Sealed' },
  reasonHint: {
    zh: '随批次保存，并写入每个已固化日期的修订记录',
    en: 'Kept with the batch, and in the revision record of each sealed day',
  },
  load: { zh: '导入 {count, number} 条上报', en: 'Load {count, plural, one {# report} other {# reports}}' },
  loadAgain: {
    zh: '仍然再次导入 {count, number} 条上报',
    en: 'Load {count, plural, one {# report} other {# reports}} again',
  },
  loadedBefore: {
    zh: '这个文件已经导入过。再次导入会新建一个批次，相同的上报只计一次。此前的批次：',
    en: 'This file was loaded before. Loading it again makes another batch, and no report counts twice. The earlier batch:',
  },
  partlyLoadedBefore: {
    zh: '这个文件此前的导入没有完成。再次导入会新建一个批次，相同的上报只计一次。此前的批次：',
    en: 'A load of this file is unfinished. Loading it again makes another batch, and no report counts twice. The earlier batch:',
  },
  loaded: { zh: '已接收 {count, number} 条上报', en: 'Accepted {count, plural, one {# report} other {# reports}}' },
  batches: { zh: '回补批次', en: 'Batches' },
  noBatches: { zh: '还没有回补', en: 'No backfill yet' },
  created: { zh: '创建时间', en: 'Created' },
  file: { zh: '文件', en: 'File' },
  reports: { zh: '上报数', en: 'Reports' },
  revisedDays: { zh: '修订的日期', en: 'Revised days' },
  revised: { zh: '已修订', en: 'Revised' },
  days: { zh: '涉及的日期', en: 'Its days' },
  details: { zh: '详情', en: 'Details' },
  undo: { zh: '撤销', en: 'Undo' },
  undoTitle: { zh: '撤销这次回补？', en: 'Undo this backfill?' },
  undoEffect: {
    zh: '它的 {count, number} 条上报将不再计入，各运行恢复到此前的修订。它在队列中的上报及其归属一并撤销。也经其他途径收到的上报会保留。',
    en: 'Its {count, plural, one {# report stops} other {# reports stop}} counting, and each run returns to its earlier revision. Its held reports and their assignments are undone too. A report that also came another way stays.',
  },
  undone: { zh: '回补已撤销', en: 'The backfill was undone' },
});

export const backfillStatuses = defineMessages({
  loading: { zh: '导入中', en: 'Loading' },
  loaded: { zh: '已导入', en: 'Loaded' },
  undoing: { zh: '撤销中', en: 'Undoing' },
  undone: { zh: '已撤销', en: 'Undone' },
});

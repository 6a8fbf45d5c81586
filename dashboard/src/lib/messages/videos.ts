import { listPlatforms } from '../../../../core/platforms/index.ts';
import { defineMessages } from '../i18n/define-messages.ts';

export const videos = defineMessages({
  title: { zh: '原始视频', en: 'Videos' },
  order: { zh: '按执行时间倒序', en: 'Latest run first' },
  search: { zh: '搜索标题、作者或 URL', en: 'Search title, author or URL' },
  which: { zh: '视频范围', en: 'Which videos' },
  rule: { zh: '淘汰规则', en: 'Rule' },
  rejectedBy: { zh: '被“{rule}”规则淘汰的视频', en: 'Videos that the rule “{rule}” rejected' },
  video: { zh: '视频与原始 URL', en: 'Video and original URL' },
  untitled: { zh: '未上报标题', en: 'No title reported' },
  source: { zh: '抓取单元', en: 'Source' },
  query: { zh: 'Query 爬取', en: 'Query' },
  account: { zh: '账号订阅', en: 'Account' },
  chain: { zh: '追踪链', en: 'Trace chain' },
  version: { zh: '版本 {number}', en: 'Version {number}' },
  deleted: { zh: '已删除', en: 'Deleted' },
  opened: { zh: '打开的视频', en: 'Opened video' },
  notInList: { zh: '这条视频不在下方列表的当前页中', en: 'This video is not on the page of the list below' },
  steps: { zh: '处理步骤', en: 'Steps' },
  stepsExpired: {
    zh: '这次任务的处理步骤已超过保留期，不再保存。视频的去向、过滤原因和各项数量不受影响。',
    en: 'The steps of this run have expired. What became of the video, the filter reasons and all counts are unaffected.',
  },
  stage: { zh: '环节', en: 'Stage' },
  result: { zh: '结果', en: 'Result' },
  pass: { zh: '通过', en: 'Passed' },
  reject: { zh: '淘汰', en: 'Rejected' },
  reason: { zh: '原因', en: 'Reason' },
  retries: { zh: '重试次数', en: 'Retries' },
  processedAt: { zh: '处理时间', en: 'When' },
  publishedAt: { zh: '发布时间', en: 'Published' },
  traceIt: { zh: '追踪这条视频的每次抓回', en: 'Trace every fetch of this video' },
  none: { zh: '没有符合条件的视频', en: 'No videos match' },
  noneYet: { zh: '没有入库视频', en: 'No videos were ingested' },
  onlyCounted: { zh: '尚未接入明细', en: 'Videos not reported' },
  notListed: {
    zh: '有 {count, number} 条视频来自只上报数量的运行：已计入统计，但没有明细可列出。',
    en: '{count, plural, one {# video is} other {# videos are}} in the figures but not listed: the runs reported only counts.',
  },
  notSearched: {
    zh: '有 {count, number} 条视频来自只上报数量的运行，没有明细，无法搜索或按规则筛选。',
    en: '{count, plural, one {# video} other {# videos}} cannot be searched or narrowed by rule: the runs reported only counts.',
  },
  wholePackage: { zh: '查看整个策略包的视频', en: 'All videos of the package' },
});

export const videoViews = defineMessages({
  ingested: { zh: '入库', en: 'Ingested' },
  duplicate: { zh: '本包已有', en: 'Duplicates' },
  pending: { zh: '等待下载', en: 'Pending' },
  dropped: { zh: '被过滤', en: 'Dropped' },
  all: { zh: '全部抓回', en: 'All fetched' },
});

export const stepStages = defineMessages({
  candidate_saved: { zh: '平台抓回', en: 'Fetch' },
  canonicalized: { zh: '规范化去重', en: 'Canonicalizing' },
  business_passed: { zh: '业务过滤', en: 'Business rules' },
  downloaded: { zh: '下载', en: 'Download' },
  asset_written: { zh: '写库', en: 'Writing' },
});

export const trace = defineMessages({
  title: { zh: '视频追踪', en: 'Trace a video' },
  hint: {
    zh: '查看抓回过这条视频的每次任务，以及它在哪里被过滤或计入。',
    en: 'See every run that fetched it, and where it was dropped or counted.',
  },
  url: { zh: '视频 URL', en: 'Video URL' },
  urlHint: {
    zh: `${listPlatforms('zh')} 的视频地址，或资产键。`,
    en: `The address of a video on ${listPlatforms('en')}, or its asset key.`,
  },
  submit: { zh: '追踪', en: 'Trace' },
  fetches: { zh: '抓回记录', en: 'Fetches' },
  never: { zh: '没有任务抓回过这条视频', en: 'No run has fetched this video' },
  outcome: { zh: '去向', en: 'What became of it' },
  ingested: { zh: '计入本包入库', en: 'Counted in this package' },
  duplicate: { zh: '已写库，本包已有', en: 'Written, but counted earlier' },
  pending: { zh: '等待下载', en: 'Download pending' },
  dropped: { zh: '止于{stage}', en: 'Dropped at: {stage}' },
  no_video: {
    zh: '这个地址不指向单条视频。如果是短链接，请先打开，再粘贴跳转后的地址。',
    en: 'This address names no single video. For a short link, open it and paste the address it leads to.',
  },
  unknown_site: {
    zh: `这既不是 ${listPlatforms('zh')} 的地址，也不是资产键。`,
    en: `This is neither an address on ${listPlatforms('en')}, nor an asset key.`,
  },
});

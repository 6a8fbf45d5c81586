import { defineMessages } from '../i18n/define-messages.ts';
import { wordFor } from '../i18n/word-for.ts';

export const funnel = defineMessages({
  title: { zh: '处理漏斗', en: 'Funnel' },
  hint: { zh: '占比均以抓回量为分母', en: 'Every share is of the videos fetched' },
  empty: { zh: '这段时间没有抓回视频', en: 'Nothing was fetched in these days' },
  otherRules: { zh: '其余', en: 'The rest' },
  undeduplicated: {
    zh: '其中 {count, number} 条入库来自只上报数量的爬虫，未经去重。',
    en: '{count, number} of the ingested came from reports with counts only, and are not deduplicated.',
  },
});

export const stages = defineMessages({
  candidate_count: { zh: '平台抓回', en: 'Fetched' },
  canonical_count: { zh: '规范化去重后', en: 'Canonicalized' },
  business_pass_count: { zh: '业务规则通过', en: 'Passed the rules' },
  download_success_count: { zh: '下载成功', en: 'Downloaded' },
  asset_write_count: { zh: '写库', en: 'Written' },
  ingested_count: { zh: '最终入库', en: 'Ingested' },
});

const otherFigures = defineMessages({
  run_count: { zh: '运行次数', en: 'Runs' },
  failed_run_count: { zh: '失败的运行', en: 'Failed runs' },
  download_pending_count: { zh: '等待下载', en: 'Downloads pending' },
  undeduplicated_count: { zh: '未去重的入库', en: 'Ingested, not deduplicated' },
  canonical_gaps: { zh: '未上报规范化数量的运行', en: 'Runs without a canonicalized count' },
  business_pass_gaps: { zh: '未上报业务通过数量的运行', en: 'Runs without a passed count' },
  download_success_gaps: { zh: '未上报下载数量的运行', en: 'Runs without a downloaded count' },
  library_count: { zh: '计入内容库', en: 'New to the library' },
  library_total: { zh: '内容库总量', en: 'Library total' },
  is_first_in_library: { zh: '是否首次进入内容库', en: 'First in the library' },
  candidates: { zh: '候选视频', en: 'Candidates' },
  steps: { zh: '处理步骤', en: 'Steps' },
  writes: { zh: '写库', en: 'Writes' },
  videos: { zh: '视频', en: 'Videos' },
  revision: { zh: '修订号', en: 'Revision' },
  package_id: { zh: '所属策略包', en: 'Package' },
  report_id: { zh: '所属上报', en: 'Report' },
  candidate_id: { zh: '候选视频', en: 'Candidate' },
});

/** Of anything that a verification compares. */
export const figureName = (figure: string): string => wordFor({ ...stages, ...otherFigures }, figure);

export const losses = defineMessages({
  not_canonical: { zh: '规范化去重丢弃', en: 'Duplicate or not a video' },
  rejected_by_rules: { zh: '业务规则淘汰', en: 'Rejected by rules' },
  download_pending: { zh: '等待下载', en: 'Download pending' },
  download_failed: { zh: '下载失败', en: 'Download failed' },
  write_failed: { zh: '写库失败', en: 'Write failed' },
  already_in_package: { zh: '本包已有', en: 'Already in this package' },
  unexplained: { zh: '未上报环节的损耗', en: 'Lost in stages not reported' },
});

export const packageOverview = defineMessages({
  figures: { zh: '包级运营数据', en: 'Package figures' },
  fetched: { zh: '近 7 天抓回视频', en: 'Fetched, 7 days' },
  notIngested: { zh: '近 7 天未入库总量', en: 'Not ingested, 7 days' },
  ingested: { zh: '近 7 天入库视频', en: 'Ingested, 7 days' },
  ingestedYesterday: { zh: '昨日入库视频', en: 'Ingested yesterday' },
  name: { zh: '策略包名称', en: 'Name' },
  categories: { zh: '关联品类', en: 'Categories' },
  sports: { zh: '运动', en: 'Sports' },
  capabilities: { zh: '两种抓取能力', en: 'The two capabilities' },
  capabilitiesHint: {
    zh: '{from}至{to}的贡献，使用相同标尺；点击查看抓取详情',
    en: 'What each brought in from {from} to {to}, on one scale. Click one for its sources',
  },
  sourceCount: { zh: '{count, number} 个抓取单元', en: '{count, plural, one {# source} other {# sources}}' },
  together: {
    zh: '合计抓回 {fetched, number}，入库 {ingested, number}',
    en: 'Together {fetched, number} fetched, {ingested, number} ingested',
  },
  periods: { zh: '调度周期分布', en: 'Period distribution' },
  noPeriods: { zh: '还没有已发布的抓取单元', en: 'No source is published yet' },
  seeSources: { zh: '查看抓取详情', en: 'See its sources' },
  lowRate: {
    zh: '需关注：近 7 天入库率为 {rate}，低于本包的阈值。下方漏斗显示视频在哪一步流失。',
    en: 'Needs attention: the 7-day ingest rate is {rate}, under this package’s threshold. The funnel shows where videos are lost.',
  },
  intakeCollapsed: {
    zh: '需关注：入库量骤降，近一周不到往常一周的一半。',
    en: 'Needs attention: intake collapsed, and the last week brought less than half of a usual one.',
  },
  seeWhy: { zh: '查看原因', en: 'See why' },
  seeRuns: { zh: '查看运行记录', en: 'See the runs' },
  tasksFailing: { zh: '需关注：最近 3 个任务均失败。', en: 'Needs attention: its last 3 tasks failed.' },
});

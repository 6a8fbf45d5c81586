import { defineMessages } from '../i18n/define-messages.ts';

export const funnel = defineMessages({
  title: { zh: '处理漏斗', en: 'Funnel' },
  hint: { zh: '占比均以抓回量为分母', en: 'Every share is of the videos fetched' },
  empty: { zh: '这段时间没有抓回视频', en: 'Nothing was fetched in these days' },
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
  asset_write_count: { zh: '写入内容库', en: 'Written' },
  ingested_count: { zh: '最终入库', en: 'Ingested' },
});

export const losses = defineMessages({
  not_canonical: { zh: '规范化去重丢弃', en: 'Duplicate or not a video' },
  rejected_by_rules: { zh: '业务规则淘汰', en: 'Rejected by rules' },
  download_pending: { zh: '等待下载', en: 'Download pending' },
  download_failed: { zh: '下载失败', en: 'Download failed' },
  write_failed: { zh: '写库失败', en: 'Write failed' },
  already_in_package: { zh: '本包已有', en: 'Already in this package' },
  unexplained: { zh: '未上报环节的损耗', en: 'Lost in stages not reported' },
});

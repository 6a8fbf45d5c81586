import { defineMessages } from '../i18n/define-messages.ts';

/** By the API's name of a video's field, or of the filter on it. */
export const fieldNames = defineMessages({
  first_ingested_at: { zh: '首次入库', en: 'First ingested' },
  published_at: { zh: '发布时间', en: 'Published' },
  duration_seconds: { zh: '时长', en: 'Duration' },
  view_count: { zh: '播放量', en: 'Views' },
  like_count: { zh: '点赞数', en: 'Likes' },
  media_bytes: { zh: '文件大小', en: 'File size' },
  width: { zh: '画面宽度', en: 'Width' },
  height: { zh: '画面高度', en: 'Height' },
  age_limit: { zh: '年龄限制', en: 'Age limit' },
  is_live: { zh: '直播', en: 'Live' },
  title: { zh: '标题', en: 'Title' },
  author: { zh: '作者', en: 'Author' },
  author_id: { zh: '作者 ID', en: 'Author id' },
  language: { zh: '语言', en: 'Language' },
  availability: { zh: '可见范围', en: 'Visibility' },
  platform: { zh: '平台', en: 'Platform' },
  asset_key: { zh: '资产键', en: 'Asset key' },
  url: { zh: '原始 URL', en: 'Original URL' },
  description: { zh: '视频简介', en: 'Description' },
  tag: { zh: '标签', en: 'Tag' },
  tags: { zh: '标签', en: 'Tags' },
  category: { zh: '平台分类', en: 'Platform category' },
  categories: { zh: '平台分类', en: 'Platform categories' },
  attribute: { zh: '其他属性', en: 'Attribute' },
  attributes: { zh: '其他属性', en: 'Attributes' },
  has_media: { zh: '已存文件', en: 'Has a stored file' },
  media_ref: { zh: '文件位置', en: 'Stored file' },
  thumbnail_ref: { zh: '缩略图位置', en: 'Stored thumbnail' },
  thumbnail_url: { zh: '平台缩略图', en: 'Platform’s thumbnail' },
  source_id: { zh: '抓取单元', en: 'Source' },
});

export const fieldValues = defineMessages({
  views: { zh: '播放量 {text}', en: '{text} views' },
  oneView: { zh: '播放量 1', en: '1 view' },
  anyAge: { zh: '不限', en: 'None' },
  none: { zh: '无', en: 'None' },
});

export const layouts = defineMessages({
  label: { zh: '显示方式', en: 'Layout' },
  grid: { zh: '网格', en: 'Grid' },
  table: { zh: '表格', en: 'Table' },
});

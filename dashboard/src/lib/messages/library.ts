import { defineMessages } from '../i18n/define-messages.ts';

export const library = defineMessages({
  title: { zh: '内容库', en: 'Library' },
  hint: { zh: '所有策略包入库的视频，每个视频只列一次。', en: 'Every video that a package has ingested, listed once.' },
  blocked: { zh: '已屏蔽', en: 'Blocked' },
  search: { zh: '搜索标题或作者', en: 'Search title or author' },
  videos: { zh: '视频', en: 'Videos' },
  video: { zh: '视频', en: 'Video' },

  totals: { zh: '合计', en: 'Totals' },
  videoCount: { zh: '视频数', en: 'Videos' },
  hours: { zh: '总时长（小时）', en: 'Hours' },
  size: { zh: '总大小', en: 'Size' },
  unknownDuration: {
    zh: '不含 {count, number} 个时长未知的视频',
    en: 'Without {count, plural, one {# video} other {# videos}} of unknown duration',
  },
  unknownSize: {
    zh: '不含 {count, number} 个大小未知的视频',
    en: 'Without {count, plural, one {# video} other {# videos}} of unknown size',
  },

  sortBy: { zh: '排序字段', en: 'Sort by' },
  sortedBy: { zh: '排序：{name}', en: 'Sort: {name}' },
  asc: { zh: '升序', en: 'Ascending' },
  desc: { zh: '降序', en: 'Descending' },

  showNew: {
    zh: '显示 {count, number} 个新视频',
    en: 'Show {count, plural, one {# new video} other {# new videos}}',
  },
  showChanged: { zh: '刷新列表', en: 'Refresh the list' },

  tick: { zh: '选择 {name}', en: 'Select {name}' },
  tickPage: { zh: '选择本页全部', en: 'Select this page' },
  selection: { zh: '已选视频', en: 'Selected videos' },
  ticked: { zh: '已选 {count, number} 个', en: '{count, number} selected' },
  tickedElsewhere: { zh: '其中 {count, number} 个不在本页', en: '{count, number} not on this page' },
  untick: { zh: '取消选择', en: 'Deselect' },
  block: { zh: '屏蔽', en: 'Block' },

  empty: { zh: '内容库还没有视频', en: 'The library has no videos yet' },
  emptyHint: {
    zh: '策略包的运行下载视频后，视频会出现在这里。只上报数量的运行没有明细可列出。',
    en: 'A video appears here once a package’s run has stored it. Runs that report only counts name no videos.',
  },
  toPackages: { zh: '查看策略包', en: 'See the packages' },
  noMatch: { zh: '没有符合条件的视频', en: 'No videos match' },
  noMatchHint: {
    zh: '每个搜索词都须出现在标题或作者中。字段未知的视频不符合该字段的任何筛选条件。',
    en: 'Each word must be in the title or the author. A video whose field is unknown matches no filter on that field.',
  },
  isAddress: { zh: '这是一个视频的地址', en: 'That is a video’s address' },
  openVideo: { zh: '打开这个视频', en: 'Open the video' },
  pastTheEnd: { zh: '这一页已没有视频', en: 'This page has no videos any more' },
  firstPage: { zh: '回到第一页', en: 'Go to the first page' },

  export: { zh: '导出', en: 'Export' },
  exportTitle: { zh: '导出 {count, number} 个视频', en: 'Export {count, plural, one {# video} other {# videos}}' },
  exportHint: {
    zh: '符合当前搜索和筛选条件的全部视频（与勾选无关），每个视频一行，包含全部字段和文件位置，不含视频文件本身。',
    en: 'All that match the search and filters, ticked or not. Each is a row with every field and where its file is. The files themselves are not included.',
  },
  format: { zh: '格式', en: 'Format' },
  inOrder: { zh: '按页面上的顺序排列（较慢）', en: 'Keep the page’s order (slower)' },
  download: { zh: '下载', en: 'Download' },
});

/** By the API's error code. */
export const exportRefusals = defineMessages({
  EXPORT_BUSY: { zh: '正在进行的导出过多，请稍后再试。', en: 'Too many exports are running. Try again soon.' },
});

export const libraryFormats = defineMessages({
  csv: { zh: 'CSV，可用 Excel 打开', en: 'CSV, for spreadsheets' },
  parquet: { zh: 'Parquet，适合数据分析', en: 'Parquet, for data frames' },
  ndjson: { zh: 'NDJSON，适合脚本处理', en: 'NDJSON, for scripts' },
});

export const libraryFilters = defineMessages({
  more: { zh: '更多筛选', en: 'More filters' },
  title: { zh: '筛选', en: 'Filters' },
  hint: {
    zh: '字段未知的视频不符合该字段的任何筛选条件。',
    en: 'A video whose field is unknown matches no filter on that field.',
  },
  apply: { zh: '应用', en: 'Apply' },
  clear: { zh: '清除筛选', en: 'Clear filters' },
  remove: { zh: '移除筛选', en: 'Remove the filter' },
  min: { zh: '下限', en: 'At least' },
  max: { zh: '上限', en: 'At most' },
  seconds: { zh: '{name}（秒）', en: '{name} (seconds)' },
  pixels: { zh: '{name}（像素）', en: '{name} (pixels)' },
  megabytes: { zh: '{name}（MB）', en: '{name} (MB)' },
});

/** What to type into each text filter. */
export const textFilterHints = defineMessages({
  author: { zh: '完整名称', en: 'The whole name' },
  author_id: { zh: '如 @name', en: 'Such as @name' },
  description: { zh: '须包含的词', en: 'Words that it must hold' },
  language: { zh: '如 zh、en', en: 'Such as zh or en' },
  tag: { zh: '完整标签', en: 'A whole tag' },
  category: { zh: '完整分类', en: 'A whole category' },
  attribute: { zh: '名称，或 名称=值', en: 'name, or name=value' },
});

export const videoPage = defineMessages({
  fields: { zh: '视频信息', en: 'Fields' },
  fieldsHint: {
    zh: '每个字段取最近一次上报过它的运行。“–”表示未知。',
    en: 'Each is from the latest run that knew it. A dash is unknown.',
  },
  packages: { zh: '策略包与抓取单元', en: 'Packages and sources' },
  alsoFrom: { zh: '在内容库中查看', en: 'See in the library' },
  alsoFromLabel: { zh: '在内容库中查看：{name}', en: 'See in the library: {name}' },
  absent: { zh: '内容库中没有这个视频', en: 'This video is not in the library' },
  absentHint: {
    zh: '没有计入统计的运行存储过它。如果它被抓回过，下方的记录会说明它止于哪一步。',
    en: 'No counted run has stored it. If one fetched it, the list below says where it was dropped.',
  },
  blocked: { zh: '已屏蔽', en: 'Blocked' },
  blockedHint: {
    zh: '这个视频已被屏蔽：不在内容库和导出中，爬虫会跳过它。历史数据不变。',
    en: 'This video is blocked: it is out of the library and its exports, and crawlers skip it. Past figures stand.',
  },
  videoBlock: { zh: '{actor} 于 {time} 屏蔽了此视频：{reason}', en: '{actor} blocked it on {time}: {reason}' },
  authorBlock: { zh: '{actor} 于 {time} 屏蔽了其作者：{reason}', en: '{actor} blocked its author on {time}: {reason}' },
  seeBlock: { zh: '查看屏蔽', en: 'See the block' },
  notPlayed: {
    zh: '解除屏蔽前无法播放。',
    en: 'It cannot be played until the block is lifted.',
  },
});

import { defineMessages } from '../i18n/define-messages.ts';

export const ruleEditor = defineMessages({
  title: { zh: '业务规则', en: 'Business rules' },
  hint: {
    zh: '下载前按此顺序检查，视频在第一条不符合的规则处被过滤',
    en: 'Tried in this order before a download. A video stops at the first rule that rejects it',
  },
  setVersion: { zh: '{name}（版本 {number}）', en: '{name} (version {number})' },
  on: { zh: '已启用', en: 'On' },
  off: { zh: '未启用', en: 'Off' },
  noLimit: { zh: '不限', en: 'No limit' },
  idle: { zh: '尚未设置条件，所有视频都会通过。', en: 'Nothing is set yet, so every video passes.' },
  wordsHint: {
    zh: '每行一个，不区分大小写和全半角。英文按整词匹配，中文按包含匹配',
    en: 'One a line, in any case. Whole words match; in Chinese, Japanese and Korean, any part does',
  },
  patternsHint: { zh: '选填，每行一个，RE2 语法', en: 'Optional. One a line, in RE2 syntax' },
  languagesHint: {
    zh: '语言代码，用逗号分隔，如 zh, en。zh 包含 zh-Hans',
    en: 'Language tags with commas between, such as zh, en. zh covers zh-Hans',
  },
  slowFields: {
    zh: '列表通常不含简介、标签和分类，需要逐个视频获取详情，抓取会变慢。',
    en: 'Listings seldom hold descriptions, tags or categories, so each video takes one more request.',
  },
  fixErrors: { zh: '请先修正标出的内容。', en: 'Correct the marked fields first.' },
});

export const ruleNotes = defineMessages({
  blacklist: { zh: '过滤含有指定词语的视频', en: 'Rejects videos that mention your words' },
  game_exclusion: { zh: '过滤电子游戏画面，保留真实赛事', en: 'Rejects video games, by the words that give them away' },
  quality: { zh: '按分辨率和时长过滤', en: 'Rejects by resolution and duration' },
  popularity: { zh: '按抓取时的播放量和点赞数过滤', en: 'Rejects by views and likes at the time of the crawl' },
  language: { zh: '只保留平台标注为指定语言的视频', en: 'Keeps videos that the platform gives one of your languages' },
  year: { zh: '只保留指定年份（UTC）发布的视频', en: 'Keeps videos published in your years (UTC)' },
  access: { zh: '过滤非公开、有年龄限制或直播中的视频', en: 'Rejects videos that are closed, age-restricted or live' },
});

export const ruleSettings = defineMessages({
  enabled: { zh: '状态', en: 'State' },
  words: { zh: '词语', en: 'Words' },
  patterns: { zh: '正则表达式', en: 'Regular expressions' },
  search_in: { zh: '检查范围', en: 'Search in' },
  min_resolution: { zh: '最低分辨率（短边像素）', en: 'Lowest resolution (shorter side, px)' },
  min_duration_seconds: { zh: '最短时长（秒）', en: 'Shortest (seconds)' },
  max_duration_seconds: { zh: '最长时长（秒）', en: 'Longest (seconds)' },
  min_views: { zh: '最低播放量', en: 'Fewest views' },
  min_likes: { zh: '最低点赞数', en: 'Fewest likes' },
  languages: { zh: '保留的语言', en: 'Languages to keep' },
  from_year: { zh: '起始年份', en: 'First year' },
  to_year: { zh: '截止年份', en: 'Last year' },
  availabilities: { zh: '保留的可见范围', en: 'Visibility to keep' },
  reject_age_restricted: { zh: '过滤有年龄限制的视频', en: 'Reject age-restricted videos' },
  reject_live: { zh: '过滤直播中或尚未开播的视频', en: 'Reject live and upcoming streams' },
  when_unknown: { zh: '平台未提供该信息时', en: 'When the platform does not say' },
});

export const unknownChoices = defineMessages({
  pass: { zh: '保留视频', en: 'Keep the video' },
  reject: { zh: '过滤视频', en: 'Reject the video' },
});

export const searchedFields = defineMessages({
  title: { zh: '标题', en: 'Title' },
  author: { zh: '账号名称', en: 'Account name' },
  author_id: { zh: '账号标识', en: 'Account handle' },
  description: { zh: '视频简介', en: 'Video description' },
  tags: { zh: '标签', en: 'Tags' },
  categories: { zh: '平台分类', en: 'Platform categories' },
});

export const availabilities = defineMessages({
  public: { zh: '公开', en: 'Public' },
  unlisted: { zh: '不公开列出', en: 'Unlisted' },
  needs_auth: { zh: '需登录', en: 'Needs sign-in' },
  subscriber_only: { zh: '仅限频道会员', en: 'Members only' },
  premium_only: { zh: '仅限付费用户', en: 'Premium only' },
  private: { zh: '私密', en: 'Private' },
});

export const ruleErrors = defineMessages({
  tooMany: { zh: '最多 {max, number} 项。', en: 'At most {max, number} are allowed.' },
  tooLong: { zh: '“{entry}…”超过 {max} 个字符。', en: '“{entry}…” is over {max} characters.' },
  chooseOne: { zh: '至少需要一项。', en: 'At least one is needed.' },
  notLanguage: {
    zh: '“{entry}”不是语言代码，请填写 zh、en 等。',
    en: '“{entry}” is not a language tag such as zh or en.',
  },
  outOfRange: { zh: '请填写 {min} 到 {max} 的整数，或留空。', en: 'Give a whole number from {min} to {max}, or none.' },
  RANGE_REVERSED: { zh: '不能小于下限。', en: 'Must not be under the start of the range.' },
  PATTERN_UNSUPPORTED: {
    zh: '“{entry}”不符合 RE2 语法。请检查括号；不支持环视和反向引用。',
    en: '“{entry}” is not RE2 syntax. Check its brackets; look-around and back-references are not supported.',
  },
  PATTERN_MATCHES_EVERYTHING: {
    zh: '“{entry}”会匹配任何文本，请检查多余的 | 或 *。',
    en: '“{entry}” matches any text. Look for a stray | or *.',
  },
  PATTERNS_TOO_LARGE: {
    zh: '加上“{entry}”后表达式过于复杂，请减少重复次数。',
    en: 'With “{entry}” the expressions are too large. Use fewer or smaller counted repeats.',
  },
});

import { defineMessages } from '../../../../../dashboard/src/lib/i18n/define-messages.ts';

export const evidence = defineMessages({
  title: { zh: '判定证据', en: 'Evidence' },
  hint: {
    zh: '最近一次被采纳的采样。高亮的文字只出现在渲染后的页面里。阈值为当前生效的值。',
    en: 'The last sampling that was followed. Marked text is only in the rendered page. The thresholds are those in use now.',
  },
  none: { zh: '没有取到任何页面', en: 'No page was fetched' },
  setAside: { zh: '未计入的页面', en: 'Pages set aside' },
  page: { zh: '页面', en: 'Page' },
  foundBy: { zh: '发现方式', en: 'Found by' },
  raw: { zh: '原始响应', en: 'Raw' },
  rendered: { zh: '渲染后', en: 'Rendered' },
  tokens: { zh: '{count, number} 个词元', en: '{count, plural, one {# token} other {# tokens}}' },
  noText: { zh: '（没有文字）', en: '(no text)' },
  notRendered: { zh: '（未渲染）', en: '(not rendered)' },
  contentRatio: { zh: '正文 ratio', en: 'Content ratio' },
  ratioLimits: { zh: '静态 ≤ {ssr}，脚本生成 ≥ {csr}', en: 'static ≤ {ssr}, client-built ≥ {csr}' },
  newText: { zh: '新增片段', en: 'New shingles' },
  newTextLimit: {
    zh: '共 {total, number} 个；{limit, number} 起存疑',
    en: 'of {total, number}; doubtful from {limit, number}',
  },
  text: { zh: '渲染后词元数', en: 'Rendered tokens' },
  textLimit: { zh: '少于 {limit, number} 不作为证据', en: 'no evidence below {limit, number}' },
  wholeRatio: { zh: '整页 ratio', en: 'Whole-page ratio' },
  wholeRatioNote: { zh: '含导航与重复文字', en: 'with navigation and repeated text' },
  skeleton: { zh: '骨架特征', en: 'Skeleton features' },
  excerpt: { zh: '页面文字', en: 'Its text' },
});

export const pageSources = defineMessages({
  home: { zh: '首页', en: 'Home page' },
  sitemap: { zh: 'sitemap', en: 'Sitemap' },
  raw_link: { zh: '原始页面中的链接', en: 'Link in a raw page' },
  rendered_link: { zh: '渲染后页面中的链接', en: 'Link in a rendered page' },
});

export const pageOutcomes = defineMessages({
  client_built: { zh: '脚本生成', en: 'Client-built' },
  doubtful: { zh: '存疑', en: 'Doubtful' },
  static: { zh: '静态', en: 'Static' },
  thin: { zh: '文字太少', en: 'Too little text' },
  set_aside: { zh: '未计入', en: 'Set aside' },
});

export const setAsideReasons = defineMessages({
  no_answer: { zh: '无响应', en: 'No answer' },
  http_error: { zh: 'HTTP 错误', en: 'HTTP error' },
  not_html: { zh: '不是 HTML', en: 'Not HTML' },
  robots_disallowed: { zh: 'robots.txt 禁止', en: 'Forbidden by robots.txt' },
  off_site: { zh: '跳转到站外', en: 'Leads off the site' },
  redirect: { zh: '只是跳转页', en: 'Only a redirect' },
  duplicate: { zh: '与其他页面重复', en: 'Repeats another page' },
  soft_404: { zh: '软 404', en: 'Soft 404' },
  bot_wall: { zh: '反爬验证页', en: 'Bot wall' },
  consent_wall: { zh: 'Cookie 同意页', en: 'Consent wall' },
  login_wall: { zh: '登录墙', en: 'Login wall' },
  render_failed: { zh: '渲染失败', en: 'Rendering failed' },
  too_complex: { zh: '页面过于复杂，无法解析', en: 'Too complex to read' },
});

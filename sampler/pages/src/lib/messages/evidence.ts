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
  prose: { zh: '本页正文片段', en: 'Own prose shingles' },
  proseNote: { zh: '不含标题、链接与重复文字', en: 'without headings, links and repeated text' },
  items: { zh: '两边都有 {kept, number} 个', en: '{kept, number} on both sides' },
  newItems: { zh: '新增 {count, number} 个', en: '{count, number} new' },
  onlyRendered: { zh: '只在渲染后出现（示例）', en: 'Only in the rendered page (examples)' },
  waiting: { zh: '内容未显示完的迹象', en: 'Signs of unseen content' },
  failedCalls: { zh: '失败的数据请求', en: 'Failed data calls' },
  notContent: { zh: '与正文无关', en: 'not content' },
  excerpt: { zh: '页面文字', en: 'Its text' },
});

export const pageSources = defineMessages({
  home: { zh: '首页', en: 'Home page' },
  sitemap: { zh: 'sitemap', en: 'Sitemap' },
  raw_link: { zh: '原始页面中的链接', en: 'Link in a raw page' },
  rendered_link: { zh: '渲染后页面中的链接', en: 'Link in a rendered page' },
  script_link: { zh: '脚本跳转的目标', en: 'Target of a script' },
});

export const pageOutcomes = defineMessages({
  client_built: { zh: '脚本生成', en: 'Client-built' },
  doubtful: { zh: '存疑', en: 'Doubtful' },
  static: { zh: '静态', en: 'Static' },
  thin: { zh: '内容太少', en: 'Too little content' },
  set_aside: { zh: '未计入', en: 'Set aside' },
});

export const doubts = defineMessages({
  new_text: { zh: '渲染后多出的文字过多。', en: 'Rendering adds too much text.' },
  new_items: {
    zh: '渲染后多出了链接、图片、播放器或框架。',
    en: 'Rendering adds links, pictures, a player or a frame.',
  },
  data_call_failed: {
    zh: '数据请求失败，缺少的内容可能来自它。',
    en: 'A data call failed, and may have held the content.',
  },
  loads_on_scroll: {
    zh: '页面在滚动或点击后还会加载更多内容。',
    en: 'The page loads more on scrolling or on a click.',
  },
  still_waiting: { zh: '渲染后页面仍在等待内容。', en: 'The rendered page still waits for content.' },
  script_navigation: { zh: '页面用按钮或脚本代替了链接。', en: 'The page has buttons or scripts in place of links.' },
  empty_shell: { zh: '空壳页面渲染后仍是空的。', en: 'The shell stayed empty.' },
  no_content: {
    zh: '页面有脚本，但只有标题、菜单和页脚。',
    en: 'The page has scripts, and only a heading, menus and a footer.',
  },
  blank_render: { zh: '渲染后的页面几乎是空白的。', en: 'The rendered page is all but blank.' },
});

export const waitingSigns = defineMessages({
  empty_slot: { zh: '空的列表或容器', en: 'Empty list or container' },
  placeholder: { zh: '加载占位符仍在', en: 'Placeholder still shown' },
  load_error: { zh: '加载失败的提示', en: 'Message that loading failed' },
  consent_gate: { zh: '同意后才显示', en: 'Shown only after consent' },
  more_on_scroll: { zh: '滚动或点击后加载更多', en: 'More on scrolling or a click' },
  buttons_for_links: { zh: '只有按钮，没有链接', en: 'Buttons in place of links' },
  handlers_for_links: { zh: '列表项只能通过脚本打开', en: 'Rows that only a script opens' },
});

export const itemKinds = defineMessages({
  links: { zh: '链接', en: 'Links' },
  pictures: { zh: '图片', en: 'Pictures' },
  players: { zh: '播放器', en: 'Players' },
  frames: { zh: '本站框架', en: 'Own frames' },
  embeds: { zh: '站外框架与画布', en: 'Other frames and canvases' },
});

export const setAsideReasons = defineMessages({
  no_answer: { zh: '无响应', en: 'No answer' },
  http_error: { zh: 'HTTP 错误', en: 'HTTP error' },
  not_html: { zh: '不是 HTML', en: 'Not HTML' },
  robots_disallowed: { zh: 'robots.txt 禁止', en: 'Forbidden by robots.txt' },
  robots_unreachable: { zh: '无法读取 robots.txt', en: 'robots.txt could not be read' },
  off_site: { zh: '跳转到站外', en: 'Leads off the site' },
  redirect: { zh: '只是跳转页', en: 'Only a redirect' },
  duplicate: { zh: '与其他页面重复', en: 'Repeats another page' },
  soft_404: { zh: '软 404', en: 'Soft 404' },
  bot_wall: { zh: '反爬验证页', en: 'Bot wall' },
  consent_wall: { zh: 'Cookie 同意页', en: 'Consent wall' },
  login_wall: { zh: '登录墙', en: 'Login wall' },
  region_wall: { zh: '地区限制页', en: 'Region block' },
  render_failed: { zh: '渲染失败', en: 'Rendering failed' },
  downloader_failed: { zh: '该页面导致下载器出错', en: 'Makes the downloader fail' },
  too_complex: { zh: '页面过于复杂，无法解析', en: 'Too complex to read' },
});

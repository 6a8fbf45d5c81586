import { defineMessages } from '../../../../../dashboard/src/lib/i18n/define-messages.ts';

export const terms = defineMessages({
  domain: { zh: '域名', en: 'Domain' },
  verdict: { zh: '判定结论', en: 'Verdict' },
  reason: { zh: '原因', en: 'Reason' },
  language: { zh: '语种', en: 'Language' },
  ratio: { zh: 'ratio', en: 'Ratio' },
  ratioHint: {
    zh: 'ratio 是渲染后的正文中，原始响应里没有的部分所占的比例。',
    en: 'The ratio is the share of the rendered content that the raw page lacks.',
  },
  source: { zh: '判定方式', en: 'Decided by' },
  judgedAt: { zh: '判定时间', en: 'Judged' },
  nextCheck: { zh: '下次复核', en: 'Next recheck' },
  exported: { zh: '已导出', en: 'Exported' },
  renders: { zh: '渲染次数', en: 'Renders' },
  time: { zh: '时间', en: 'Time' },
  state: { zh: '状态', en: 'State' },
  kind: { zh: '类型', en: 'Kind' },
  status: { zh: 'HTTP 状态', en: 'HTTP status' },
  noAnswer: { zh: '无响应', en: 'No answer' },
  search: { zh: '搜索域名', en: 'Search domains' },
  noMatch: { zh: '没有符合条件的域名', en: 'No domain matches' },
});

export const verdicts = defineMessages({
  csr: { zh: '客户端渲染', en: 'Client-rendered' },
  partial: { zh: '混合或存疑', en: 'Mixed or doubtful' },
  ssr: { zh: '服务端渲染', en: 'Server-rendered' },
  unknown: { zh: '判定失败', en: 'Not decided' },
});

export const verdictMeanings = defineMessages({
  csr: { zh: '正文由脚本生成，必须用浏览器抓取。', en: 'Scripts build the content, so it needs a browser.' },
  partial: {
    zh: '页面之间分歧大，或证据不足以排除客户端渲染。',
    en: 'Its pages disagree, or the evidence cannot rule out client rendering.',
  },
  ssr: {
    zh: '正文就在原始响应里，传统爬虫可抓。',
    en: 'The content is in the raw page, so a plain crawler can fetch it.',
  },
  unknown: { zh: '没有取到可比较的页面。', en: 'No page could be fetched to compare.' },
});

export const schedulerActions = defineMessages({
  csr: { zh: '正常入队', en: 'Queues its links' },
  partial: { zh: '入队，降低优先级', en: 'Queues its links at a lower priority' },
  ssr: { zh: '记录，丢弃该域名的后续链接', en: 'Records it and drops its further links' },
  unknown: {
    zh: '记录，丢弃后续链接；重采与导出归采样器',
    en: 'Records it and drops its links; the sampler resamples, then exports it',
  },
});

export const reasons = defineMessages({
  client_built: { zh: '正文由脚本生成', en: 'Scripts build the content' },
  mixed: { zh: '部分页面由脚本生成', en: 'Scripts build some of the pages' },
  borderline: { zh: '渲染后多出的内容过多，不能算静态', en: 'Rendering adds too much to call it static' },
  empty_shell: { zh: '页面是空壳，渲染后仍无正文', en: 'The pages are shells that stay empty' },
  data_call_failed: {
    zh: '页面的数据请求失败，正文未能加载',
    en: "A page's data call failed, so its content was not seen",
  },
  loads_on_scroll: { zh: '页面在滚动或点击后才加载更多内容', en: 'A page loads more on scrolling or on a click' },
  script_navigation: { zh: '页面只能通过脚本跳转到达', en: 'Only scripts lead to its pages' },
  too_little_evidence: { zh: '证据不足，不能算静态', en: 'Too little evidence to call it static' },
  out_of_time: { zh: '站点太慢，未能在时限内判定', en: 'The site was too slow to judge in time' },
  walled: { zh: '页面被验证、同意页、登录墙或地区限制挡住', en: 'A wall hides the pages' },
  redirects_elsewhere: { zh: '跳转到其他域名', en: 'It redirects to another domain' },
  static: { zh: '原始响应已含正文', en: 'The raw pages hold the content' },
  no_answer: { zh: '站点无响应', en: 'The site did not answer' },
  robots_unreachable: { zh: '无法读取 robots.txt', en: 'Its robots.txt could not be read' },
  robots_disallowed: { zh: 'robots.txt 禁止抓取', en: 'Its robots.txt forbids crawling' },
  only_errors: { zh: '所有页面都返回错误', en: 'Every page answered with an error' },
  no_html: { zh: '没有 HTML 页面', en: 'It has no HTML page' },
  judge_failed: { zh: '判定过程反复出错', en: 'Judging it failed repeatedly' },
  hint: { zh: '由外部回报', en: 'An outside party reported it' },
});

export const verdictSources = defineMessages({
  sampled: { zh: '采样', en: 'Sampling' },
  hint: { zh: '外部回报', en: 'Outside hint' },
  overrule: { zh: '人工改判', en: 'Overrule' },
});

export const languages = defineMessages({
  zh: { zh: '中文', en: 'Chinese' },
  en: { zh: '英语', en: 'English' },
  ja: { zh: '日语', en: 'Japanese' },
  ko: { zh: '韩语', en: 'Korean' },
  other: { zh: '其他语种', en: 'Other languages' },
});

export const taskKinds = defineMessages({
  first: { zh: '首次判定', en: 'First judgement' },
  signal: { zh: '按需复核', en: 'Requested recheck' },
  periodic: { zh: '周期复核', en: 'Periodic recheck' },
  resample: { zh: '失败重采', en: 'Resample' },
});

export const skeletonFeatures = defineMessages({
  empty_mount: { zh: '空挂载点', en: 'Empty mount point' },
  empty_custom_element: { zh: '空的自定义元素', en: 'Empty custom element' },
  noscript_notice: { zh: '提示启用 JavaScript', en: 'Asks for JavaScript' },
  loading_placeholder: { zh: '加载占位符', en: 'Loading placeholder' },
  template_syntax: { zh: '未替换的模板语法', en: 'Unfilled template' },
  scripts_without_text: { zh: '有脚本而无文字', en: 'Scripts without text' },
  same_as_other_page: { zh: '与其他页面相同', en: 'Same as another page' },
  state_blob: { zh: '内嵌状态数据', en: 'Embedded state' },
  framework_marker: { zh: '前端框架标记', en: 'Framework marker' },
  any: { zh: '任一特征', en: 'Any feature' },
});

export const signals = defineMessages({
  unspecified: { zh: '未说明原因', en: 'No signal given' },
  operator_request: { zh: '从页面发起', en: 'Asked for on the page' },
  empty_content: { zh: '抓到的内容为空', en: 'Empty content' },
});

import { defaultTreeAdapter } from 'parse5';
import type { JudgeLanguage, SetAsideReason, SkeletonFeature } from '../contracts/judgement.ts';
import {
  holdsText,
  isShadowRoot,
  PageMarkup,
  parseHtml,
  regionOf,
  SkeletonFinder,
  type HtmlElement,
  type HtmlNode,
  type Region,
} from './html.ts';
import { countWords, detectLanguage, hashText, shinglesOf, tokenize } from './tokens.ts';

export const MAX_PAGE_BYTES = 5 * 1024 * 1024;
const MAX_TEXT_LENGTH = 1_000_000;

/** One side of a page, raw or rendered. */
export interface PageText {
  text: string;
  /** The text outside navigation, banners and controls. */
  content: string;
  heading: string;
  tokenCount: number;
  words: number;
  contentWords: number;
  shingles: Set<number>;
  contentShingles: Set<number>;
  fingerprint: number;
  language: JudgeLanguage | null;
  features: SkeletonFeature[];
  markup: PageMarkup;
}

const childrenOf = (element: HtmlElement): HtmlNode[] =>
  isShadowRoot(element) ? (element as HtmlElement & { content: HtmlElement }).content.childNodes : element.childNodes;

const tidy = (parts: string[]) => parts.join('').replace(/\s+/g, ' ').trim();

/** The one extractor for both sides. Null for a page beyond the limits. */
export function readPage(html: string): PageText | null {
  const document = parseHtml(html);
  if (!document) return null;
  const markup = new PageMarkup();
  const skeleton = new SkeletonFinder();
  const all: string[] = [];
  const content: string[] = [];
  let heading = '';

  // The parser's depth limit bounds this recursion.
  const visit = (node: HtmlNode, around: Region, inCode: boolean): void => {
    if (defaultTreeAdapter.isTextNode(node)) {
      all.push(node.value);
      if (around !== 'chrome') content.push(node.value);
      if (around !== 'chrome' && !inCode) skeleton.seeText(node.value);
    }
    if (!defaultTreeAdapter.isElementNode(node)) return;
    markup.see(node);
    const region = regionOf(node, around);
    const leave = skeleton.enter(node, region);
    if (holdsText(node)) {
      const start = all.push(' ');
      content.push(' ');
      const isCode = inCode || node.tagName === 'pre' || node.tagName === 'code';
      for (const child of childrenOf(node)) visit(child, region, isCode);
      if (node.tagName === 'h1') heading ||= tidy(all.slice(start, start + 50));
      all.push(' ');
      content.push(' ');
    }
    leave();
  };
  for (const node of document.childNodes) visit(node, 'body', false);

  const text = tidy(all);
  if (text.length > MAX_TEXT_LENGTH) return null;
  const contentText = tidy(content);
  const tokens = tokenize(text);
  const contentTokens = tokenize(contentText);
  const words = countWords(tokens);
  const contentWords = countWords(contentTokens);
  return {
    text,
    content: contentText,
    heading,
    tokenCount: tokens.length,
    words,
    contentWords,
    shingles: shinglesOf(tokens),
    contentShingles: shinglesOf(contentTokens),
    fingerprint: hashText(text),
    language: detectLanguage(contentWords >= 20 ? contentTokens : tokens, markup.declaredLanguage),
    features: skeleton.features({ words, hasScripts: markup.scripts.size > 0 }),
    markup,
  };
}

export type Obstacle = Extract<SetAsideReason, 'bot_wall' | 'consent_wall' | 'login_wall' | 'soft_404' | 'http_error'>;

/** A longer page that uses these words is an article about them. */
const MAX_WALL_WORDS = 120;
/** Up to here the whole text is read; beyond it, only the title and the first heading. */
const MAX_NOTICE_WORDS = 60;

const anyOf = (...phrases: string[]) => new RegExp(phrases.join('|'), 'i');

const BOT_WALL = anyOf(
  'just a moment|checking (?:if the site|your browser)|attention required|access denied|unusual traffic',
  "(?:verify|verifying|confirm|prove) (?:that )?you(?: are|['’]re) (?:a )?(?:human|not a)|are you a (?:robot|human)",
  'you have been blocked|request (?:was )?blocked|pardon our interruption|(?:complete|solve) the (?:captcha|security check)',
  'enable javascript and cookies to continue|ddos protection by|too many requests',
  '人机验证|人機驗證|安全验证|安全驗證|滑动验证|滑块|访问过于频繁|访问被拒绝|异常流量|正在检查您的浏览器|是否是真人|请完成验证',
  'ロボットでは(?:ない|ありません)|人間であること|アクセスが(?:拒否|制限)|ブラウザを確認',
  '로봇이 아[님닙]|사람인지 확인|보안 ?문자|접근이 (?:거부|차단)|비정상적인 (?:접근|트래픽)',
);
const CONSENT_WALL = anyOf(
  'before you continue|we value your privacy|(?:accept|agree to|consent to) (?:all |our |the use of )?cookies',
  'cookies.{0,80}to continue|confirm your age|are you (?:over |at least )?(?:18|21)',
  '(?:同意|接受).{0,12}cookie|继续(?:访问|浏览)?之前|我们重视您的隐私|年满 ?18',
  '(?:cookie|クッキー).{0,12}同意|続行する前に|年齢確認',
  '쿠키.{0,12}(?:동의|허용)|계속하기 전에|성인 ?인증',
);
const LOGIN_WALL = anyOf(
  '(?:log|sign) ?in (?:is required|required|to (?:continue|view|see|read|access))|(?:must|please) (?:be )?(?:log|sign)(?:ged|ed)? ?in',
  '请先?登[录陆]|請先?登入|登录后(?:查看|可见|继续|才能)',
  'ログイン(?:が必要|してください)',
  '로그인(?:이 필요|해 ?주세요| 후 이용)',
);
const LOGIN_TITLE = /\b(?:log|sign) ?in\b|登[录陆入錄]|ログイン|로그인/i;
const NOT_FOUND = anyOf(
  '^(?:error )?404\\b|\\b404 (?:error|not found)|^not found|(?:page|file|article|product) (?:was )?not found',
  "page.{0,40}(?:does not|doesn['’]t|no longer) exist|page.{0,40}(?:could not|cannot|can['’]t) be found",
  "(?:could not|couldn['’]t|can['’]t|cannot) find (?:that|the|this) page",
  '(?:页面|网页|頁面|網頁|内容)(?:不存在|未找到|没有找到|走丢)|找不到.{0,6}(?:页面|网页|頁面|網頁)',
  'ページ(?:が|は).{0,4}(?:見つかりません|存在しません)',
  '페이지를 찾을 수 없|존재하지 않는 페이지',
);
const ERROR_PAGE = anyOf(
  'internal server error|service (?:temporarily )?unavailable|bad gateway|^(?:403 )?forbidden$|(?:under|down for) maintenance',
  '系统维护中|网站维护中|服务器(?:内部)?错误|メンテナンス中|(?:서비스|시스템|서버) 점검',
);

/** Why this is not the page that was asked for, or null if it seems to be. */
export function obstacleOf(page: PageText, status: number): Obstacle | null {
  const fallback = status >= 400 ? 'http_error' : null;
  if (page.contentWords > MAX_WALL_WORDS) return fallback;
  const { title, asksForPassword, loadsChallenge } = page.markup;
  const headings = [title, page.heading];
  const body = (page.contentWords < 5 ? page.text : page.content).slice(0, 2000);
  const texts = page.contentWords <= MAX_NOTICE_WORDS ? [...headings, body] : headings;
  const says = (pattern: RegExp) => texts.some((text) => pattern.test(text.slice(0, 2000)));

  if (loadsChallenge || says(BOT_WALL)) return 'bot_wall';
  if (status === 401 || says(LOGIN_WALL)) return 'login_wall';
  if (asksForPassword && (page.contentWords < 20 || headings.some((text) => LOGIN_TITLE.test(text))))
    return 'login_wall';
  if (fallback) return fallback;
  if (says(NOT_FOUND)) return 'soft_404';
  if (says(CONSENT_WALL)) return 'consent_wall';
  return says(ERROR_PAGE) ? 'http_error' : null;
}

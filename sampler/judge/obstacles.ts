import type { SetAsideReason } from '../contracts/judgement.ts';
import type { PageText } from './read-page.ts';
import { anyOf } from './tokens.ts';

export type Obstacle = Extract<
  SetAsideReason,
  'bot_wall' | 'consent_wall' | 'login_wall' | 'region_wall' | 'soft_404' | 'http_error'
>;

/** A longer page that uses these words is an article about them. */
const MAX_WALL_WORDS = 120;
/** Up to here the whole text is read; beyond it, only the title and the first heading. */
const MAX_NOTICE_WORDS = 60;

/** A region block explains itself at length, often in several languages. */
const MAX_REGION_WALL_WORDS = 400;
/** What bot defences answer with. Under these, a page is no article however long it is. */
const REFUSALS = [403, 429, 503];
const UNAVAILABLE_FOR_LEGAL_REASONS = 451;

const BOT_WALL = anyOf(
  'just a moment|checking (?:if the site|your browser)|attention required|access denied|unusual traffic',
  "(?:verify|verifying|confirm|prove) (?:that )?you(?: are|['’]re) (?:a )?(?:human|not a)|are you a (?:robot|human)",
  'you have been blocked|request (?:was )?blocked|pardon our interruption|(?:complete|solve) the (?:captcha|security check)',
  'enable javascript and cookies to continue|ddos protection by|security (?:check|verification)|human verification|not a (?:ro)?bot',
  '人机验证|人機驗證|安全验证|安全驗證|滑动验证|滑块|访问被拒绝|异常流量|正在检查您的浏览器|是否是真人|请完成验证',
  'ロボットでは(?:ない|ありません)|人間であること|アクセスが(?:拒否|制限)|ブラウザを確認',
  '로봇이 아[님닙]|사람인지 확인|보안 ?문자|접근이 (?:거부|차단)|비정상적인 (?:접근|트래픽)',
);
const RATE_LIMIT = /too many requests|访问过于频繁/i;
const PLACE = '(?:country|region|location|territory|jurisdiction|area)';
const UNAVAILABLE =
  "(?:unavailable|(?:not|n['’]t|no longer) (?:\\w+ ){0,2}(?:available|accessible|offered|supported|permitted)|(?:cannot|can['’]t|unable to|do not|don['’]t) (?:\\w+ ){0,3}(?:offer|provide|serve|show|grant|access|operate)|blocked|restricted|banned)";
const REGION_WALL = anyOf(
  `${UNAVAILABLE}[^.]{0,80}(?:(?:in|from|for|to) your (?:current )?${PLACE}|outside (?:of )?(?:the )?(?:us|uk|united|japan|korea|china|mainland)\\b|european (?:countries|union|economic area)|where you are)`,
  `your (?:current )?${PLACE}[^.]{0,60}${UNAVAILABLE}|banned the country|you(?: are|['’]re) (?:\\w+ ){0,3}(?:access|visit|connect|brows)\\w*[^.]{0,40} from (?:a ${PLACE}|outside)`,
  '(?:only (?:available|accessible)|(?:available|accessible) only) (?:to (?:visitors|users|viewers|readers|residents)|(?:with)?in (?:the (?:us|uk|united)|japan|korea|mainland|certain))',
  '(?:所在的?|当前|當前|您的|你的)(?:国家|國家|地区|地區|区域|區域)[^。]{0,30}(?:无法|無法|不能|不可|不支持|不支援|不提供|未开放|未開放|不在|限制)',
  '(?:无法|無法|不能|不支持|不支援|不向|不对|未在|不在|禁止)[^。]{0,20}(?:[您你]所在|[您你]当前所在|海外|境外)|[仅僅只](?:限|对|對|向|面向|支持)[^。]{0,8}(?:大陆|大陸|境内|境內)',
  '(?:お住まいの|お客様の|ご利用の|現在の|お使いの|この)(?:国|地域)[^。]{0,40}(?:できません|いただけません|おりません|いません|制限|見合わせ)',
  '(?:海外|国外|欧州経済領域)[^。]{0,30}(?:アクセス|利用|視聴|閲覧)[^。]{0,20}(?:できません|いただけません|制限|お断り)|日本国内(?:(?:から|で)?のみ|に限)[^。]{0,20}(?:利用|視聴|閲覧|アクセス)|(?:海外|国外)から(?:アクセス|接続)されて',
  '(?:해당|현재|귀하의|거주하시는|접속하신|계신|이) ?(?:국가|지역)[^.]{0,50}(?:수 없|지 않|제한|불가|차단)',
  '(?:해외|국외)[^.]{0,30}(?:접속|이용|시청|접근)[^.]{0,20}(?:수 없|제한|불가|차단)|(?:대한민국|한국|국내) ?(?:내)?에서만',
);
/** A shop's note on part of its range blocks no page. */
const ABOUT_SOME_GOODS =
  /(?:\b(?:some|certain) (?:\w+ ){0,2}(?:products|items|features|offers|methods)|(?:部分|一部の?|일부 ?)(?:商品|产品|產品|功能|機能|상품|기능))[^.。]{0,120}/gi;
/** Enough in a refusal, whose wording need not be known. */
const REGION_WORD =
  /\b(?:countr(?:y|ies)|regions?|territor(?:y|ies)|geo-?(?:block|restrict)\w*)\b|国家|國家|地区|地區|境外|海外|国外|地域|국가|지역|해외/i;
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
  if (status === UNAVAILABLE_FOR_LEGAL_REASONS) return 'region_wall';
  const isRefusal = REFUSALS.includes(status);
  if (!isRefusal && page.contentWords > MAX_REGION_WALL_WORDS) return fallback;
  const { title, asksForPassword, loadsChallenge, loadsCaptcha } = page.markup;
  const headings = [title, page.heading];
  const body = (page.contentWords < 5 ? page.text : page.content).slice(0, 2000);
  if ([...headings, body].some((text) => REGION_WALL.test(text.slice(0, 2000).replace(ABOUT_SOME_GOODS, ''))))
    return 'region_wall';
  if (!isRefusal && page.contentWords > MAX_WALL_WORDS) return fallback;
  const texts = isRefusal || page.contentWords <= MAX_NOTICE_WORDS ? [...headings, body] : headings;
  const says = (pattern: RegExp) => texts.some((text) => pattern.test(text.slice(0, 2000)));

  if (loadsChallenge || (isRefusal && loadsCaptcha) || says(BOT_WALL)) return 'bot_wall';
  // Under its own status a rate limit is an error, which a later sampling may not meet.
  if (status < 400 && says(RATE_LIMIT)) return 'bot_wall';
  if (status === 403 && says(REGION_WORD)) return 'region_wall';
  if (status === 401 || says(LOGIN_WALL)) return 'login_wall';
  if (asksForPassword && (page.contentWords < 20 || headings.some((text) => LOGIN_TITLE.test(text))))
    return 'login_wall';
  if (fallback) return fallback;
  if (says(NOT_FOUND)) return 'soft_404';
  if (says(CONSENT_WALL)) return 'consent_wall';
  return says(ERROR_PAGE) ? 'http_error' : null;
}

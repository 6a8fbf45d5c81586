import { getDomain } from 'tldts';

const MAX_URL_LENGTH = 1000;
const FILE =
  /\.(?:a?png|jpe?g|gif|webp|avif|svg|ico|bmp|css|m?js|map|json|xml|rss|atom|txt|md|rst|csv|pdf|epub|docx?|xlsx?|pptx?|zip|rar|7z|t?gz|bz2|xz|tar|exe|msi|dmg|apk|deb|rpm|iso|jar|wasm|mp[34]|m3u8|m4a|wav|ogg|webm|mov|avi|flv|woff2?|ttf|ics)$/i;
/** Search pages are client-built on static sites too, and the others act or ask for an account. */
const UTILITY_SEGMENT =
  /^(?:search|(?:wp-)?log[-_]?(?:in|out|off)|sign[-_]?(?:in|out|up)|register|oauth2?|sso|cart|checkout|unsubscribe|wp-admin|wp-json|cdn-cgi|feed|404)(?:\.\w+)?$/i;
const UTILITY_QUERY =
  /[?&](?:(?:q|s|query|search|keywords?|wd|add-to-cart)=|\w+=(?:log(?:in|out)|search|delete|edit)\b)/i;
const TRACKING = /^(?:utm_\w+|gclid|fbclid|spm)$/;

export const isHashRoute = (url: URL): boolean => /^#(?:!|\/)./.test(url.hash) && url.hash !== '#!/';

/** A web address without credentials, tracking parameters or a fragment that is no route; otherwise null. */
export function toWebUrl(href: string, base?: string | URL): URL | null {
  if (href.length > MAX_URL_LENGTH || !URL.canParse(href, base?.toString())) return null;
  const url = new URL(href, base);
  if (!['http:', 'https:'].includes(url.protocol) || url.username || url.password) return null;
  if (!isHashRoute(url)) url.hash = '';
  for (const name of [...url.searchParams.keys()]) if (TRACKING.test(name)) url.searchParams.delete(name);
  return url;
}

export const withoutHash = (url: URL): string => url.href.replace(/#.*/, '');

export const bareHost = (hostname: string): string => hostname.replace(/^www\./, '');

/** Equal for the spellings of one page: either scheme, with or without `www.`, a last slash or `index.html`. */
export const pageKey = (url: URL): string =>
  bareHost(url.hostname) + url.pathname.replace(/\/(?:index\.(?:html?|php))?$/, '') + url.search + url.hash;

/** Under one registered domain. Customers of a shared host, such as `a.github.io` and `b.github.io`, are not. */
export function isSameSite(a: string, b: string): boolean {
  const site = (hostname: string) => getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
  return bareHost(a) === bareHost(b) || site(a) === site(b);
}

export const segmentsOf = (url: URL): string[] =>
  `${url.pathname}/${url.hash.replace(/^#!?|\?.*/g, '')}`.split('/').filter(Boolean);

export const isWorthSampling = (url: URL): boolean =>
  !FILE.test(url.pathname) &&
  !UTILITY_QUERY.test(url.search) &&
  !segmentsOf(url).some((segment) => UTILITY_SEGMENT.test(segment));

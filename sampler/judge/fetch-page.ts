import type { SetAsideReason } from '../contracts/judgement.ts';
import { looksLikeShell } from './classify.ts';
import { WALLS_BEFORE_CONTENT } from './decide.ts';
import { decodeLikeBrowser, decodeRaw, decodeUtf8, isHtml } from './decode.ts';
import { obstacleOf, type Obstacle } from './obstacles.ts';
import { MAX_PAGE_BYTES, readPage, type PageText } from './read-page.ts';
import type { RenderReply } from './render-port.ts';
import type { SiteAccess } from './site-access.ts';
import { isSameSite, toWebUrl, withoutHash, type Candidate } from './urls.ts';

const MAX_REFRESHES = 3;

/** `url` is where the page ended up. */
export interface RawPage extends Candidate {
  reply: RenderReply;
  text: PageText;
  obstacle: Obstacle | null;
}

export interface UnreadPage extends Candidate {
  status: number | null;
  reason: SetAsideReason;
}

export const wasRead = (page: RawPage | UnreadPage): page is RawPage => 'text' in page;

export const readRaw = (reply: RenderReply, host?: string): PageText | null =>
  reply.incomplete || reply.body.length > MAX_PAGE_BYTES ? null : readPage(decodeRaw(reply), host);

export const baseOf = (url: URL, text: PageText): URL => toWebUrl(text.markup.base ?? '', url) ?? url;

/** Fetches a page without rendering, if robots.txt allows it, and follows meta refreshes as a browser would. */
export async function fetchRawPage(
  access: SiteAccess,
  { url: first, foundBy }: Candidate,
): Promise<RawPage | UnreadPage> {
  let url = first;
  let status: number | null = null;
  const unread = (reason: SetAsideReason): UnreadPage => ({ url, foundBy, status, reason });

  for (let refreshes = 0; refreshes <= MAX_REFRESHES; refreshes++) {
    if (!isSameSite(url.hostname, first.hostname)) return unread('off_site');
    const refusal = await access.refusalOf(url);
    if (refusal) return unread(refusal);
    const reply = await access.fetch(withoutHash(url), false);
    if (!reply) return unread(access.faulty.has(withoutHash(url)) ? 'downloader_failed' : 'no_answer');
    status = reply.status;

    const final = toWebUrl(reply.finalUrl, url) ?? url;
    final.hash ||= url.hash;
    url = final;
    if (!isSameSite(url.hostname, first.hostname)) return unread('off_site');
    const finalRefusal = await access.refusalOf(url, { hasAnswered: true });
    if (finalRefusal) return unread(finalRefusal);
    if (status >= 300 && status < 400) return unread('redirect');
    if (!isHtml(reply) && status === 451) return unread('region_wall');
    if (!isHtml(reply)) return unread(status >= 400 ? 'http_error' : 'not_html');
    const text = readRaw(reply, url.hostname);
    if (!text) return unread('too_complex');

    const target = text.markup.refreshTo ? toWebUrl(text.markup.refreshTo, baseOf(url, text)) : null;
    if (!target || withoutHash(target) === withoutHash(url)) {
      return { url, foundBy, reply, text, obstacle: obstacleOf(text, status) };
    }
    url = target;
  }
  return unread('redirect');
}

/** `raw` is the page to compare with, which a script's redirect or the browser's charset may have changed. */
export type RenderedPage = { raw: RawPage } & Pick<RenderReply, 'failedDataCalls' | 'navigationTargets'> &
  ({ rendered: PageText; reason: null } | { rendered: PageText | null; reason: SetAsideReason });

export async function renderPage(access: SiteAccess, page: RawPage): Promise<RenderedPage> {
  const setAside = (reason: SetAsideReason): RenderedPage => ({ raw: page, rendered: null, reason });
  const reply = await access.fetch(page.url.href, true);
  if (!reply)
    return setAside(access.faulty.has(page.url.href) ? 'downloader_failed' : (page.obstacle ?? 'render_failed'));
  const final = toWebUrl(reply.finalUrl, page.url) ?? page.url;
  if (!isSameSite(final.hostname, page.url.hostname)) return setAside('off_site');
  const refusal = await access.refusalOf(final, { hasAnswered: true });
  if (refusal) return setAside(refusal);
  const rendered = reply.body.length > MAX_PAGE_BYTES ? null : readPage(decodeUtf8(reply.body), final.hostname);
  if (!rendered) return setAside('too_complex');

  const raw = inBrowserCharset(await afterScriptedRedirect(access, page, final), rendered);
  const isUnfinished = reply.incomplete && rendered.contentWords < 2 * raw.text.contentWords + 10;
  const reason = isUnfinished ? 'render_failed' : reasonToSetAside(raw, rendered, reply.status);
  const seen = { raw, rendered, failedDataCalls: reply.failedDataCalls, navigationTargets: reply.navigationTargets };
  return reason ? { ...seen, reason } : { ...seen, reason: null };
}

/** A page that only sends the browser on is judged by where it leads. An app's router leads to the same shell. */
async function afterScriptedRedirect(access: SiteAccess, page: RawPage, final: URL): Promise<RawPage> {
  if (withoutHash(final) === withoutHash(page.url)) return page;
  const target = await fetchRawPage(access, { url: final, foundBy: page.foundBy });
  return wasRead(target) && target.reply.status < 400 ? target : page;
}

function inBrowserCharset(page: RawPage, rendered: PageText): RawPage {
  const html = decodeLikeBrowser(page.reply, rendered.text);
  const text = html === null ? null : readPage(html, page.url.hostname);
  return text ? { ...page, text, obstacle: obstacleOf(text, page.reply.status) } : page;
}

function reasonToSetAside(raw: RawPage, rendered: PageText, status: number): SetAsideReason | null {
  const isUnchanged = rendered.fingerprint === raw.text.fingerprint;
  if (isUnchanged && raw.obstacle) return raw.obstacle;
  // Static hosts serve an app's deep links as their 404 page, and the app then builds the content.
  const isFallback = status === 404 && raw.reply.status === 404 && rendered.contentWords >= raw.text.contentWords + 10;
  const obstacle = obstacleOf(rendered, isFallback ? 200 : status);
  // Where only the raw side is walled, the content needs a browser.
  if (!obstacle) return null;
  if (raw.obstacle) return obstacle;
  if (obstacle === 'http_error' && status >= 400) return 'render_failed';

  // A login form or a "not found" that a shell built is client-built like any other view.
  if (looksLikeShell(raw.text.features)) return WALLS_BEFORE_CONTENT.includes(obstacle) ? obstacle : null;
  const kept = [...raw.text.shingles].filter((shingle) => rendered.shingles.has(shingle)).length;
  return obstacle === 'region_wall' || kept * 2 < raw.text.shingles.size || status >= 400 ? obstacle : null;
}

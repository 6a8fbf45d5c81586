import type { SetAsideReason } from '../contracts/judgement.ts';
import { decodeLikeBrowser, decodeUtf8 } from './decode.ts';
import { obstacleOf } from './obstacles.ts';
import { looksLikeShell } from './page-outcome.ts';
import { fetchRawPage, wasRead, type RawPage } from './raw-page.ts';
import { MAX_PAGE_BYTES, readPage, type PageText } from './read-page.ts';
import type { SiteAccess } from './site-access.ts';
import { isSameSite, toWebUrl, withoutHash } from './urls.ts';

/** `raw` is the page to compare with, which a script's redirect or the browser's charset may have changed. */
export type RenderedPage =
  | { raw: RawPage; rendered: PageText; reason: null }
  | { raw: RawPage; rendered: PageText | null; reason: SetAsideReason };

export async function renderPage(access: SiteAccess, page: RawPage): Promise<RenderedPage> {
  const setAside = (reason: SetAsideReason): RenderedPage => ({ raw: page, rendered: null, reason });
  const reply = await access.fetch(page.url.href, true);
  if (!reply) return setAside(page.obstacle ?? 'render_failed');
  const final = toWebUrl(reply.finalUrl, page.url) ?? page.url;
  if (!isSameSite(final.hostname, page.url.hostname)) return setAside('off_site');
  if (!(await access.allows(final))) return setAside('robots_disallowed');
  const rendered = reply.body.length > MAX_PAGE_BYTES ? null : readPage(decodeUtf8(reply.body));
  if (!rendered) return setAside('too_complex');

  const raw = inBrowserCharset(await afterScriptedRedirect(access, page, final), rendered);
  const isUnfinished = reply.incomplete && rendered.contentWords < 2 * raw.text.contentWords + 10;
  const reason = isUnfinished ? 'render_failed' : reasonToSetAside(raw, rendered, reply.status);
  return reason ? { raw, rendered, reason } : { raw, rendered, reason: null };
}

/** A page that only sends the browser on is judged by where it leads. An app's router leads to the same shell. */
async function afterScriptedRedirect(access: SiteAccess, page: RawPage, final: URL): Promise<RawPage> {
  if (withoutHash(final) === withoutHash(page.url)) return page;
  const target = await fetchRawPage(access, { url: final, foundBy: page.foundBy });
  return wasRead(target) && target.reply.status < 400 ? target : page;
}

function inBrowserCharset(page: RawPage, rendered: PageText): RawPage {
  const html = decodeLikeBrowser(page.reply, rendered.text);
  const text = html === null ? null : readPage(html);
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
  if (looksLikeShell(raw.text.features))
    return obstacle === 'bot_wall' || obstacle === 'consent_wall' ? obstacle : null;
  const kept = [...raw.text.shingles].filter((shingle) => rendered.shingles.has(shingle)).length;
  return kept * 2 < raw.text.shingles.size || status >= 400 ? obstacle : null;
}

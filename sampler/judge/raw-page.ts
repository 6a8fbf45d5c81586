import type { SetAsideReason } from '../contracts/judgement.ts';
import type { Candidate } from './candidates.ts';
import { decodeRaw, isHtml } from './decode.ts';
import { obstacleOf, type Obstacle } from './obstacles.ts';
import { MAX_PAGE_BYTES, readPage, type PageText } from './read-page.ts';
import type { RenderReply } from './render-port.ts';
import type { SiteAccess } from './site-access.ts';
import { isSameSite, toWebUrl, withoutHash } from './urls.ts';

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

export const readRaw = (reply: RenderReply): PageText | null =>
  reply.incomplete || reply.body.length > MAX_PAGE_BYTES ? null : readPage(decodeRaw(reply));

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
    if (!(await access.allows(url))) return unread('robots_disallowed');
    const reply = await access.fetch(withoutHash(url), false);
    if (!reply) return unread('no_answer');
    status = reply.status;

    const final = toWebUrl(reply.finalUrl, url) ?? url;
    final.hash ||= url.hash;
    url = final;
    if (!isSameSite(url.hostname, first.hostname)) return unread('off_site');
    if (!(await access.allows(url))) return unread('robots_disallowed');
    if (status >= 300 && status < 400) return unread('redirect');
    if (!isHtml(reply)) return unread(status >= 400 ? 'http_error' : 'not_html');
    const text = readRaw(reply);
    if (!text) return unread('too_complex');

    const target = text.markup.refreshTo ? toWebUrl(text.markup.refreshTo, baseOf(url, text)) : null;
    if (!target || withoutHash(target) === withoutHash(url)) {
      return { url, foundBy, reply, text, obstacle: obstacleOf(text, status) };
    }
    url = target;
  }
  return unread('redirect');
}

import type { RobotsCopy } from '../contracts/judgement.ts';
import { looksLikeShell } from './classify.ts';
import { fetchRawPage, readRaw, wasRead, type RawPage, type UnreadPage } from './fetch-page.ts';
import { obstacleOf } from './obstacles.ts';
import type { SiteAccess } from './site-access.ts';
import { isSameSite } from './urls.ts';

interface Home {
  page: RawPage | UnreadPage;
  /** Where the rest of the site is looked for. Null when nothing more can be fetched. */
  url: URL | null;
  robots: RobotsCopy;
}

/** How much of a site an origin showed. */
const REACH = { nothing: 0, robots: 1, error: 2, unreadable: 3, site: 4 };

/**
 * Tries https, then http, then both with `www.`, while the site is silent or gives only errors, as a proxy does before
 * a site that it does not serve. Silence costs a timeout, so the others are asked for their robots.txt side by side.
 */
export async function findHome(domain: string, access: SiteAccess): Promise<Home> {
  const first = tryOrigin(`https://${domain}`, access);
  const early = await Promise.race([first, access.firstSilence]);
  if (early && reachOf(early) === REACH.site) return early;

  const withWww = domain.startsWith('www.') ? [] : [`https://www.${domain}`, `http://www.${domain}`];
  const others = [`http://${domain}`, ...withWww];
  return access.askingAhead(others, async () => {
    let best = await first;
    for (const origin of others) {
      if (reachOf(best) === REACH.site) break;
      const home = await tryOrigin(origin, access);
      if (reachOf(home) > reachOf(best)) best = home;
    }
    return best;
  });
}

async function tryOrigin(origin: string, access: SiteAccess): Promise<Home> {
  const root = new URL(origin);
  const page = await fetchRawPage(access, { url: root, foundBy: 'home' });
  const url = isSameSite(page.url.hostname, root.hostname) ? page.url : root;
  const robots = await access.robotsOf(url.origin);
  if (robots.access !== 'disallow_all') return { page, robots, url };
  return { page: wallBefore(robots, access) ?? page, robots, url: null };
}

/** A challenge stands before robots.txt too. Nothing more may then be fetched, but the site is walled, not down. */
function wallBefore({ url }: RobotsCopy, access: SiteAccess): UnreadPage | null {
  const reply = access.robotsErrors.get(url);
  const text = reply && readRaw(reply);
  const reason = text && obstacleOf(text, reply.status);
  if (!reply || (reason !== 'bot_wall' && reason !== 'region_wall')) return null;
  return { url: new URL(url), foundBy: 'home', status: reply.status, reason };
}

function reachOf({ page, robots }: Home): number {
  if (wasRead(page)) {
    // A wall or an app's shell is the site itself, whatever its status.
    const isError = page.reply.status >= 400 && page.obstacle === 'http_error' && !looksLikeShell(page.text.features);
    return isError ? REACH.error : REACH.site;
  }
  if (page.reason === 'bot_wall' || page.reason === 'region_wall') return REACH.site;
  if (page.reason === 'downloader_failed') return REACH.unreadable;
  if (page.status !== null) return page.status < 400 ? REACH.site : REACH.error;
  if (page.reason === 'robots_disallowed') return REACH.site;
  return robots.status === null && page.reason === 'no_answer' ? REACH.nothing : REACH.robots;
}

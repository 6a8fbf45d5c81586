import type { RobotsCopy } from '../contracts/judgement.ts';
import { looksLikeShell } from './page-outcome.ts';
import { fetchRawPage, wasRead, type RawPage, type UnreadPage } from './raw-page.ts';
import type { SiteAccess } from './site-access.ts';
import { isSameSite } from './urls.ts';

export interface Home {
  page: RawPage | UnreadPage;
  /** Where the rest of the site is looked for. Null when nothing more can be fetched. */
  url: URL | null;
  robots: RobotsCopy;
}

/** How much of a site an origin showed. */
const REACH = { nothing: 0, robots: 1, error: 2, site: 3 };

/** Tries https, and http when https is silent or gives only errors, as a proxy does before a site that has no https. */
export async function findHome(domain: string, access: SiteAccess): Promise<Home> {
  const secure = await tryOrigin(new URL(`https://${domain}/`), access);
  if (reachOf(secure) === REACH.site) return secure;
  const plain = await tryOrigin(new URL(`http://${domain}/`), access);
  return reachOf(plain) > reachOf(secure) ? plain : secure;
}

async function tryOrigin(root: URL, access: SiteAccess): Promise<Home> {
  const page = await fetchRawPage(access, { url: root, foundBy: 'home' });
  const url = isSameSite(page.url.hostname, root.hostname) ? page.url : root;
  const robots = await access.robotsOf(url.origin);
  return { page, robots, url: robots.access === 'disallow_all' ? null : url };
}

function reachOf({ page, robots }: Home): number {
  if (wasRead(page)) {
    // A wall or an app's shell is the site itself, whatever its status.
    const isError = page.reply.status >= 400 && page.obstacle === 'http_error' && !looksLikeShell(page.text.features);
    return isError ? REACH.error : REACH.site;
  }
  if (page.status !== null) return page.status < 400 ? REACH.site : REACH.error;
  if (page.reason === 'robots_disallowed' && robots.access === 'rules') return REACH.site;
  return robots.status === null ? REACH.nothing : REACH.robots;
}

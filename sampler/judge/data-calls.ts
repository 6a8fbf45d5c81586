import { isSideAddress } from './regions.ts';
import { isSameSite, toWebUrl, withoutSiteName } from './urls.ts';

/** What static sites call too, and often in vain: counters, error reports, the visitor's session, and their own tooling. */
const HOUSEKEEPING =
  /(?:^|[/._-])(?:collect|track(?:ing|er)?|telemetry|metrics?|stats?|logs?|hits?|ping|rum|vitals|insights|sentry|envelope|page-?views?|views|visits?|likes|sessions?|auth|csrf|whoami|cart|consent|manifest|favicon|versions?|search[-_]?index|cdn-cgi)(?:$|[/.])|\/me(?:$|[/.])|\/event$/i;
/** Routers fetch the pages that a page links to ahead of time. */
const PREFETCH = /[?&]_rsc=|\/_next\/data\/|\/_payload\.json|\/_nuxt\/builds\/|\/page-data\//;
const API = /(?:^|[/.-])(?:api|graphql|cms|content|data)(?:$|[/.\d-])|\.json$/i;

/** Whether a call that a page made could have been for its content, going by the address alone. */
export function mayFetchContent(address: string, page: URL): boolean {
  // A query can be longer than any page's address may be.
  const url = toWebUrl(address.replace(/\?.*/s, ''), page);
  if (!url || PREFETCH.test(address)) return false;
  const name = `//${url.hostname}${url.pathname}`;
  if (isSideAddress(name, page.hostname) || HOUSEKEEPING.test(withoutSiteName(name, page.hostname))) return false;
  return isSameSite(url.hostname, page.hostname) || API.test(name);
}

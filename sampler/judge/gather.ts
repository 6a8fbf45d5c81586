import type { PageEvidence, RobotsCopy } from '../contracts/judgement.ts';
import { Candidates } from './candidates.ts';
import type { JudgeContext } from './context.ts';
import { MAX_WASTED_RENDERS } from './decide.ts';
import { pageEvidence, unreadEvidence } from './evidence.ts';
import { findHome } from './home.ts';
import { compare } from './measure.ts';
import { wasRead } from './raw-page.ts';
import { RenderOrder } from './render-order.ts';
import { renderPage } from './render-page.ts';
import { Sample } from './sample.ts';
import { SiteAccess } from './site-access.ts';
import { addSitemapPages } from './sitemaps.ts';
import { Survey } from './survey.ts';

/** Raw fetches after each render, for links that only the rendered page has. */
const RENDERED_LINKS_PER_PAGE = 4;

/** Surveys a site raw, then renders pages until `count` are usable, `isEnough` says so, or none is left. */
export async function gatherEvidence(
  domain: string,
  context: JudgeContext,
  count: number,
  isEnough: (pages: PageEvidence[]) => boolean,
): Promise<{ pages: PageEvidence[]; robots: RobotsCopy }> {
  const { settings } = context;
  const access = new SiteAccess(context);
  const { page: home, url, robots } = await findHome(domain, access);
  if (!url) return { pages: wasRead(home) ? [] : [unreadEvidence(home)], robots };

  const candidates = new Candidates(domain, url);
  await addSitemapPages(access, url, candidates);
  const survey = new Survey(access, candidates);
  survey.add(home);
  await survey.extend(settings.raw_page_count - 1);

  const order = new RenderOrder(survey);
  const sample = new Sample();
  const noteSetAside = () => survey.takeSetAside().forEach((page) => sample.add(page));
  noteSetAside();
  while (sample.wastedRenders < MAX_WASTED_RENDERS) {
    const usable = sample.pages(settings).filter((page) => page.measures);
    const next = order.next(usable.length > 0 && usable.every((page) => page.outcome === 'client_built'));
    if (!next) break;

    const { raw, rendered, reason } = await renderPage(access, next);
    const evidence = pageEvidence(raw, { features: survey.featuresOf(raw), rendered, wasRendered: true, reason });
    sample.add(evidence, reason === null ? compare(raw.text, rendered, survey.boilerplate) : undefined);
    if (sample.usableCount >= count || isEnough(sample.pages(settings))) break;

    if (raw.url !== next.url) survey.addLinks(raw.url, raw.text, 'raw_link');
    if (rendered) survey.addLinks(raw.url, rendered, 'rendered_link');
    await survey.extend(RENDERED_LINKS_PER_PAGE, order.waiting.length > 0 ? 'rendered_link' : undefined);
    noteSetAside();
  }
  return { pages: sample.pages(settings), robots };
}

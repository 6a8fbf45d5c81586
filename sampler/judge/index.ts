import type { Judgement, PageEvidence, RobotsCopy } from '../contracts/judgement.ts';
import { compare } from './compare.ts';
import { decide, lacksProof, MAX_WASTED_RENDERS } from './decide.ts';
import { renderEvidence, Sample, unreadEvidence } from './evidence.ts';
import { findHome, renderPage, wasRead } from './fetch-page.ts';
import { RenderOrder } from './render-order.ts';
import type { JudgeContext } from './render-port.ts';
import { SiteAccess } from './site-access.ts';
import { addSitemapPages } from './sitemaps.ts';
import { Survey } from './survey.ts';
import { Candidates } from './urls.ts';

export type { JudgeContext } from './render-port.ts';
export { decide } from './decide.ts';
export type { RenderPort } from './render-port.ts';

/** Judges one domain, rendering no more pages than the answer needs. `robots` is the copy to store. */
export async function judgeDomain(
  domain: string,
  context: JudgeContext,
): Promise<{ judgement: Judgement; robots: RobotsCopy }> {
  const { settings } = context;
  const isEnough = (pages: PageEvidence[]) => decide(pages, settings).settled;
  const { pages, robots } = await gatherEvidence(domain, context, settings.page_sample_count, isEnough);
  const { settled, ...decision } = decide(pages, settings);
  const judgement: Judgement = { domain, ...decision };
  if (judgement.reason_code === 'robots_disallowed' && robots.access === 'disallow_all') {
    judgement.reason_code = robots.status === null ? 'no_answer' : 'robots_unreachable';
  }
  return { judgement, robots };
}

/**
 * Up to `count` usable pages, with the set-aside ones between them, in the order in which a judgement meets them.
 * There is no early stop, so `decide` can replay them under any thresholds and any sample count up to `count`.
 */
export async function samplePages(domain: string, context: JudgeContext, count: number): Promise<PageEvidence[]> {
  const { pages } = await gatherEvidence(domain, context, count, () => false);
  return pages;
}

/** Raw fetches after each render, for links that only the rendered page has. */
const RENDERED_LINKS_PER_PAGE = 4;
const FOUND_BY_RENDERING = ['rendered_link', 'script_link'] as const;

/** Surveys a site raw, then renders pages until `count` are usable, `isEnough` says so, or none is left. */
async function gatherEvidence(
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
    const seen = sample.pages(settings);
    const next = order.next(
      seen.filter((page) => page.measures),
      lacksProof(seen, settings),
    );
    if (!next) break;

    const render = await renderPage(access, next);
    const { raw, rendered, reason, navigationTargets } = render;
    const evidence = { ...renderEvidence(render, survey.featuresOf(raw)), found_by: survey.sourceOf(next) };
    sample.add(evidence, reason === null ? compare(raw, rendered, survey.boilerplate) : undefined);
    if (sample.usableCount >= count || isEnough(sample.pages(settings))) break;

    if (raw.url !== next.url) survey.addLinks(raw.url, raw.text, 'raw_link');
    if (rendered) survey.addLinks(raw.url, rendered, 'rendered_link', navigationTargets);
    await survey.extend(RENDERED_LINKS_PER_PAGE, order.waiting.length > 0 ? FOUND_BY_RENDERING : undefined);
    noteSetAside();
  }
  return { pages: sample.pages(settings), robots };
}

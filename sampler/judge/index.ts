import { MINUTE } from '../../core/clock.ts';
import type { Judgement, PageEvidence, RobotsCopy } from '../contracts/judgement.ts';
import { compare } from './compare.ts';
import { decide, lacksProof, MAX_WASTED_RENDERS } from './decide.ts';
import { renderEvidence, Sample, unreadEvidence } from './evidence.ts';
import { renderPage, wasRead } from './fetch-page.ts';
import { findHome } from './find-home.ts';
import { RenderOrder } from './render-order.ts';
import type { JudgeContext } from './render-port.ts';
import { OutOfTime, SiteAccess } from './site-access.ts';
import { addSitemapPages } from './sitemaps.ts';
import { Survey } from './survey.ts';
import { Candidates } from './urls.ts';

export type { JudgeContext, RenderPort } from './render-port.ts';
export { decide } from './decide.ts';

/** Of time spent on the site's answers. Enough for a site that takes nearly the downloader's 20 s over each. */
const DEADLINE_MS = 15 * MINUTE;

/** Judges one domain, rendering no more pages than the answer needs. `robots` is the copy to store, if one was reached. */
export async function judgeDomain(
  domain: string,
  context: JudgeContext,
): Promise<{ judgement: Judgement; robots: RobotsCopy | null }> {
  const { settings } = context;
  const isEnough = (pages: PageEvidence[]) => decide(pages, settings).settled;
  const { pages, robots, isOutOfTime } = await gatherEvidence(domain, context, {
    count: settings.page_sample_count,
    isEnough,
    deadlineMs: DEADLINE_MS,
  });
  const { settled, ...decision } = decide(pages, settings);
  // What was not reached in time can overturn any verdict but one that found a need for a browser.
  const isUnproven = ['ssr', 'unknown'].includes(decision.verdict) || decision.reason_code === 'too_little_evidence';
  if (isOutOfTime && isUnproven) {
    return { judgement: { domain, ...decision, verdict: 'partial', reason_code: 'out_of_time' }, robots };
  }
  return { judgement: { domain, ...decision }, robots };
}

/**
 * Up to `count` usable pages, with the set-aside ones between them, in the order in which a judgement meets them.
 * There is no early stop, so `decide` can replay them under any thresholds and any sample count up to `count`.
 */
export async function samplePages(domain: string, context: JudgeContext, count: number): Promise<PageEvidence[]> {
  const { pages } = await gatherEvidence(domain, context, { count, isEnough: () => false, deadlineMs: Infinity });
  return pages;
}

/** Raw fetches after each render, for links that only the rendered page has. */
const RENDERED_LINKS_PER_PAGE = 4;
const FOUND_BY_RENDERING = ['rendered_link', 'script_link'] as const;

interface Limits {
  count: number;
  isEnough(pages: PageEvidence[]): boolean;
  deadlineMs: number;
}

/** Surveys a site raw, then renders pages until `count` are usable, `isEnough` says so, or no page or time is left. */
async function gatherEvidence(
  domain: string,
  context: JudgeContext,
  { count, isEnough, deadlineMs }: Limits,
): Promise<{ pages: PageEvidence[]; robots: RobotsCopy | null; isOutOfTime: boolean }> {
  const { settings } = context;
  const access = new SiteAccess(context, deadlineMs);
  const sample = new Sample();
  let robots: RobotsCopy | null = null;
  let survey: Survey | undefined;
  let isOutOfTime = false;
  const noteSetAside = () => survey?.takeSetAside().forEach((page) => sample.add(page));
  try {
    const { page: home, url, robots: copy } = await findHome(domain, access);
    robots = copy;
    if (!url) return { pages: wasRead(home) ? [] : [unreadEvidence(home)], robots, isOutOfTime };

    const candidates = new Candidates(domain, url);
    await addSitemapPages(access, url, candidates);
    survey = new Survey(access, candidates);
    survey.add(home);
    await survey.extend(settings.raw_page_count - 1);

    const order = new RenderOrder(survey);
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
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    isOutOfTime = true;
    noteSetAside();
  }
  return { pages: sample.pages(settings), robots, isOutOfTime };
}

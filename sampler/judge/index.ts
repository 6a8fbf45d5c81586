import type { Judgement, PageEvidence, RobotsCopy } from '../contracts/judgement.ts';
import type { JudgeContext } from './context.ts';
import { decide } from './decide.ts';
import { gatherEvidence } from './gather.ts';

export type { RobotsCopy } from '../contracts/judgement.ts';
export type { JudgeContext } from './context.ts';
export { decide, type Decision } from './decide.ts';
export type { RenderPort, RenderReply } from './render-port.ts';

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

import type { Clock } from '../../core/clock.ts';
import { DEFAULT_JUDGE_SETTINGS } from '../contracts/judgement.ts';
import { decide, samplePages, type RenderPort } from '../judge/index.ts';
import { FULL_SAMPLE } from './evaluate.ts';
import type { Measures } from './measure-store.ts';

export interface Sampling {
  render: RenderPort;
  clock: Clock;
}

export async function measureDomain(domain: string, { render, clock }: Sampling): Promise<Measures> {
  let hasAnswered = false;
  const watched: RenderPort = async (...request) => {
    const reply = await render(...request);
    if (reply && reply.status < 500) hasAnswered = true;
    return reply;
  };
  const settings = { ...DEFAULT_JUDGE_SETTINGS, page_sample_count: FULL_SAMPLE };
  const pages = await samplePages(domain, { render: watched, robots: null, settings, clock }, FULL_SAMPLE);
  return {
    domain,
    is_reachable: hasAnswered && decide(pages, settings).reason_code !== 'no_answer',
    // No verdict reads the excerpts, and they are most of a page's size.
    pages: pages.map((page) => ({ ...page, raw_excerpt: '', rendered_excerpt: '' })),
  };
}

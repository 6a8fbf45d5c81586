// Rejections that stand for good. They are reported in every run, with the details that they rest on.
import type { Judge, RuleResult } from '../core/business-rules/judge.ts';
import { DETAILS_READ_AT } from '../core/business-rules/lasting.ts';
import type { VideoFacts } from '../core/business-rules/video-facts.ts';
import { needsDownload, type Video } from './candidates.ts';
import type { RunContext } from './context.ts';

/** The attribute that holds the limit which a video was too large for. Each worker has its own. */
const SIZE_LIMIT = 'size_limit_bytes';

export const knownOf = (facts: Partial<VideoFacts>): Partial<VideoFacts> =>
  Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== null && value !== undefined));

/** For a video that was rejected on what the platform itself said of it. */
export function remember({ clock, fetcher }: RunContext, video: Video): void {
  const isTooLarge = video.steps.at(-1)?.reason_code === 'TOO_LARGE';
  const attributes = {
    [DETAILS_READ_AT]: clock.now().toISOString(),
    ...(isTooLarge && { [SIZE_LIMIT]: String(fetcher?.maxBytes) }),
    ...video.facts.attributes,
  };
  video.facts = { ...video.facts, attributes };
}

export interface Recalled {
  facts: VideoFacts;
  results: RuleResult[];
  isTooLarge: boolean;
}

/** Judges the remembered details again, under what the listing says today. Null unless the video is still rejected. */
export function recall(run: RunContext, rules: Judge, video: Video, listed: VideoFacts): Recalled | null {
  if (!video.rejection) return null;
  const { reason_code, facts: earlier } = video.rejection;
  const changeable = { view_count: null, like_count: null, availability: null, age_limit: null };
  const facts = {
    ...video.facts,
    ...knownOf({ ...earlier, ...changeable }),
    ...knownOf(listed),
    attributes: { ...earlier.attributes, ...listed.attributes },
  };
  const results = rules.screen(facts) ?? [];
  if (results.at(-1)?.result === 'reject') return { facts, results, isTooLarge: false };
  const hasNoMoreRoom = Number(run.fetcher?.maxBytes) <= Number(earlier.attributes?.[SIZE_LIMIT]);
  const isTooLarge = reason_code === 'TOO_LARGE' && hasNoMoreRoom && needsDownload(run, video);
  return isTooLarge ? { facts, results, isTooLarge } : null;
}

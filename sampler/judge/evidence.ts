import {
  EXCERPT_LENGTH,
  type PageEvidence,
  type SetAsideReason,
  type SkeletonFeature,
} from '../contracts/judgement.ts';
import { toStorableText } from '../../core/text.ts';
import type { RawPage, UnreadPage } from './raw-page.ts';
import type { PageText } from './read-page.ts';

/** Navigation would fill the excerpt and look the same on both sides. */
const excerptOf = (page: PageText | null) =>
  toStorableText((page?.content || page?.text || '').slice(0, EXCERPT_LENGTH));

export const unreadEvidence = ({ url, foundBy, status, reason }: UnreadPage): PageEvidence => ({
  url: url.href,
  found_by: foundBy,
  status,
  was_rendered: false,
  outcome: 'set_aside',
  set_aside_reason: reason,
  language: null,
  measures: null,
  content_ratio: null,
  skeleton_features: [],
  raw_excerpt: '',
  rendered_excerpt: '',
});

/** A usable page has no `reason`. Its measures and outcome depend on the other pages, and are filled in later. */
export function pageEvidence(
  page: RawPage,
  seen: { features: SkeletonFeature[]; rendered: PageText | null; wasRendered: boolean; reason: SetAsideReason | null },
): PageEvidence {
  return {
    url: page.url.href,
    found_by: page.foundBy,
    status: page.reply.status,
    was_rendered: seen.wasRendered,
    outcome: 'set_aside',
    set_aside_reason: seen.reason,
    language: seen.rendered?.language ?? page.text.language,
    measures: null,
    content_ratio: null,
    skeleton_features: seen.features,
    raw_excerpt: excerptOf(page.text),
    rendered_excerpt: excerptOf(seen.rendered),
  };
}

import type { Package } from '$core/contracts/packages';
import { getChoice } from '$lib/url-state';

export const STEPS = ['basics', 'import', 'publish'] as const;

export const hasSources = (pack: Package): boolean => pack.query_count + pack.account_count > 0;

/** The step that the URL asks for, except that the last needs a source. */
export function stepOf(pack: Package): (typeof STEPS)[number] {
  const asked = getChoice('step', ['import', 'basics', 'publish']);
  return asked === 'publish' && !hasSources(pack) ? 'import' : asked;
}

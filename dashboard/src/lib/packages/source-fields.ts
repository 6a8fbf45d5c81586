import type { SourceFields } from '$core/contracts/source-drafts';
import { platforms } from '$lib/messages/vocabulary';

export const subjectOf = (source: SourceFields): string =>
  source.query_text ?? `${source.account_name} (${source.account_url})`;
export const platformOf = (source: SourceFields): string => platforms[source.platform]();
export const categoriesOf = (source: SourceFields): string =>
  [source.category_l1, source.category_l2, source.category_l3].join(' / ');

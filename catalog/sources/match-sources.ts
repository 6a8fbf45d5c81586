import { spanOf } from '../../core/day-span.ts';
import type { SourceFilter } from '../../core/contracts/sources.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import { SOURCE_TYPES, type SourceType } from '../../core/vocabulary.ts';
import { anyCasePattern } from '../../infra/postgres/any-case.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { requirePackage } from '../packages/require-package.ts';

const MATCH_SOURCES = statement('postgres', 'catalog/match-sources');
const ID_PREFIXES: Record<SourceType, string> = { query: 'qry_', account: 'acc_' };

export interface SourceRef {
  source_id: string;
  source_type: SourceType;
  package_id: string;
}

interface Window {
  /** The source, of either type, after which to start. */
  after?: string | null;
  limit?: number;
  among?: string[] | undefined;
}

/** The part of an id that sorts by creation. */
const stampOf = (sourceId: string): string => sourceId.slice(sourceId.indexOf('_') + 1);

export const byCreation = (a: Pick<SourceRef, 'source_id'>, b: Pick<SourceRef, 'source_id'>): number => {
  const [first, second] = [stampOf(a.source_id), stampOf(b.source_id)];
  return first < second ? -1 : Number(first > second);
};

/** What a filter means, for lists and bulk changes alike. Oldest first; drafts match too, deleted sources do not. */
export async function matchSources(
  db: Queryable,
  filter: SourceFilter,
  { after, limit, among }: Window = {},
): Promise<SourceRef[]> {
  const { package_id, source_type, keyword, from, to } = filter;
  if (package_id) await requirePackage(db, package_id);
  const conditions = [
    package_id,
    among,
    keyword === '' ? null : keyword,
    keyword && queryKeyOf(keyword),
    filter.platform,
    filter.category_l1,
    filter.category_l2,
    filter.category_l3,
    ...spanOf({ from, to }),
    filter.status,
    filter.priority,
    filter.schedule_period,
    keyword && anyCasePattern(keyword),
  ];
  let matches: SourceRef[] = [];
  for (const type of source_type ? [source_type] : SOURCE_TYPES) {
    const start = after ? ID_PREFIXES[type] + stampOf(after) : '';
    const parameters = [type, start, limit, ...conditions].map((value) => value ?? null);
    matches = matches.concat(await db.query<SourceRef>(MATCH_SOURCES, parameters));
  }
  return matches.sort(byCreation).slice(0, limit);
}

// Sources as pages show them: the catalog's rows with the warehouse's figures.
import { z } from 'zod';
import { byCreation, matchSources, type SourceRef } from '../../catalog/sources/match-sources.ts';
import { describeSources, findSource, sourceNotFound, type SourceKey } from '../../catalog/sources/read-sources.ts';
import { idText } from '../../core/contracts/common.ts';
import type { SourceFilter, SourceSearch, SourceWithFigures } from '../../core/contracts/sources.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { withSourceFigures } from './recent-figures.ts';
import type { ReadContext } from './subject.ts';

const LAST_RUNS_AS_OF = statement('clickhouse', 'sources/last-runs-as-of');
const NEVER = 0;
const lastRunCursor = z.object({ asOf: z.int().min(0), ranAt: z.int().min(0), source_id: idText });

export async function searchSources(context: ReadContext, search: SourceSearch): Promise<Page<SourceWithFigures>> {
  const page =
    search.sort === 'last_run' ? await pageByLastRun(context, search) : await pageByCreation(context.db, search);
  return { ...page, items: await showSources(context, page.items) };
}

export async function showSource(context: ReadContext, key: SourceKey): Promise<SourceWithFigures> {
  const [source] = await showSources(context, [await findSource(context.db, key)]);
  if (!source) throw sourceNotFound(key);
  return source;
}

async function pageByCreation(db: Queryable, search: SourceFilter & PageRequest): Promise<Page<SourceRef>> {
  const window = { after: readPageToken(search.page_token, idText), limit: search.page_size + 1 };
  return toPage(await matchSources(db, search, window), search.page_size, (source) => source.source_id);
}

/** Later pages keep to the reports that the first one knew, so a source that runs meanwhile keeps its place. */
async function pageByLastRun(
  { db, clickhouse }: ReadContext,
  search: SourceFilter & PageRequest,
): Promise<Page<SourceRef>> {
  const after = readPageToken(search.page_token, lastRunCursor);
  const matches = await matchSources(db, search);
  const lastRuns = await clickhouse.query<{ source_id: string; ran_at: number; received_ms: number }>(LAST_RUNS_AS_OF, {
    packages: [...new Set(matches.map((source) => source.package_id))],
    as_of: after?.asOf ?? Number.MAX_SAFE_INTEGER,
  });
  const asOf = after?.asOf ?? lastRuns.reduce((latest, run) => Math.max(latest, run.received_ms), 0);
  const lastRunOf = new Map(lastRuns.map((run) => [run.source_id, run.ran_at]));

  type Place = Omit<z.infer<typeof lastRunCursor>, 'asOf'>;
  const latestFirst = (a: Place, b: Place) => b.ranAt - a.ranAt || byCreation(a, b);
  const rest = matches
    .map((source) => ({ ...source, ranAt: lastRunOf.get(source.source_id) ?? NEVER }))
    .filter((source) => after === null || latestFirst(after, source) < 0)
    .sort(latestFirst);
  return toPage(rest, search.page_size, ({ ranAt, source_id }) => ({ asOf, ranAt, source_id }));
}

async function showSources(context: ReadContext, refs: SourceRef[]): Promise<SourceWithFigures[]> {
  if (refs.length === 0) return [];
  return withSourceFigures(context, await describeSources(context.db, refs, context.clock.now()));
}

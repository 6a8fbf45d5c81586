// One page of sources by a figure or by last run. The standings give the order, and the catalog is asked only about
// the next few in it. Those that have no such figure come from the catalog, oldest first.
import { z } from 'zod';
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import {
  admits,
  byCreation,
  matchSources,
  type MatchOptions,
  type SourceRef,
} from '../../catalog/sources/match-sources.ts';
import { startOfDay, weekEnding } from '../../core/calendar.ts';
import { businessDay, idText } from '../../core/contracts/common.ts';
import type { FigureSort } from '../../core/contracts/lists.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import type { SourceSearch } from '../../core/contracts/sources.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { lastSevenDays, type ReadContext } from './query.ts';
import { standingsAt, type Standing, type Standings } from './standings.ts';

/** The lowest `rank` comes first, and then the oldest source. */
interface Place {
  rank: number;
  source_id: string;
}
type Ranked = SourceRef & Place;
const byPlace = (a: Place, b: Place) => a.rank - b.rank || byCreation(a, b);

const LAST = Number.MAX_SAFE_INTEGER;
/** In either order: after those that ran and have a count of 0. */
const AFTER_ZEROS = 0.5;

/** Up to so many matches are fetched whole, where a filter passes too few of the leading sources. */
const FEW_MATCHES = 5000;
const GROWTH = 8;

function readCursor(context: ReadContext, token: string | undefined, ordering: string) {
  const place = { asOf: z.int().min(0), source_id: idText };
  const cursor = z.object({ ...place, by: z.literal(ordering), rank: z.number(), mark: z.int(), day: businessDay });
  // Saved links may hold the tokens of earlier releases.
  const earlier = z
    .object({ ...place, ranAt: z.int().min(0) })
    .refine(() => ordering === 'last_run desc')
    .transform(({ ranAt, ...rest }) => ({ ...rest, rank: -ranAt || LAST, mark: -1, day: lastSevenDays(context).to }));
  return readPageToken(token, z.union([cursor, earlier]));
}

/** Later pages keep to the figures that the first one had, so a source that runs meanwhile keeps its position. */
export async function pageByFigure(
  context: ReadContext,
  search: SourceSearch & { sort: FigureSort },
  options: MatchOptions,
  current: Standings,
): Promise<Page<SourceRef>> {
  const { sort, order = 'desc', package_id, only_deleted } = search;
  const by = `${sort} ${order}`;
  const after = readCursor(context, search.page_token, by);
  if (package_id) await requirePackage(context.db, package_id);
  const standings = after ? await standingsAt(context, after, package_id) : current;
  const ranSince = only_deleted ? startOfDay(weekEnding(standings.moment.day).from).getTime() : 0;
  const sign = order === 'asc' ? 1 : -1;

  function rankOf(standing: Standing | undefined): number | null {
    if (!standing || standing.last_run === null || standing.last_run < ranSince) return null;
    const value = standing[sort];
    return value === null ? null : sign * value;
  }

  const walk = { db: context.db, search, options, standings, rankOf, limit: search.page_size + 1 };
  const rows = await nextRanked(walk, after, admits(options.admitted));
  const rank = sort === 'last_run' || sort === 'ingest_rate_7d' ? LAST : AFTER_ZEROS;
  const endsBefore = (rows[walk.limit - 1]?.rank ?? LAST) < rank;
  if (!only_deleted && !endsBefore && (!after || after.rank <= rank)) {
    const unranked = await nextUnranked(walk, after?.rank === rank ? after.source_id : null);
    rows.push(...unranked.map((source) => ({ ...source, rank })));
  }
  const cursorOf = (last: Place) => ({ ...standings.moment, by, rank: last.rank, source_id: last.source_id });
  return toPage(rows.sort(byPlace), search.page_size, cursorOf);
}

interface Walk {
  db: Queryable;
  search: SourceSearch;
  options: MatchOptions;
  standings: Standings;
  rankOf: (standing: Standing | undefined) => number | null;
  limit: number;
}

/** The first `count` of the searched lists after a place, found without sorting the rest. */
function leading(walk: Walk, after: Place | null, count: number, isAdmitted: (id: string) => boolean): Ranked[] {
  let best: Ranked[] = [];
  let bar: Place | undefined;
  walk.standings.forEach(walk.search, (standing) => {
    const rank = walk.rankOf(standing);
    if (rank === null || (bar && (rank - bar.rank || byCreation(standing, bar)) > 0)) return;
    if ((after && (rank - after.rank || byCreation(standing, after)) <= 0) || !isAdmitted(standing.source_id)) return;
    const { source_id, source_type, package_id } = standing;
    if (best.push({ source_id, source_type, package_id, rank }) < 2 * count) return;
    best = best.sort(byPlace).slice(0, count);
    bar = best.at(-1);
  });
  return best.sort(byPlace).slice(0, count);
}

async function nextRanked(walk: Walk, after: Place | null, isAdmitted: (id: string) => boolean) {
  const { db, search, options, limit } = walk;
  const idsOf = (sources: SourceRef[]) => sources.map((source) => source.source_id);
  // These are in scope already. Naming their package could make the planner read all of it.
  const filter = { ...search, package_id: undefined };
  let rows: Ranked[] = [];
  for (let count = 2 * limit, from = after; ; count *= GROWTH) {
    const batch = leading(walk, from, count, isAdmitted);
    if (batch.length === 0) return rows;
    const passed = new Set(
      idsOf(await matchSources(db, filter, { ...options, admitted: undefined, among: idsOf(batch) })),
    );
    rows = rows.concat(batch.filter((source) => passed.has(source.source_id)));
    if (rows.length >= limit || batch.length < count) return rows.slice(0, limit);
    if (from === after) {
      const matches = new Set(idsOf(await matchSources(db, search, { ...options, limit: FEW_MATCHES + 1 })));
      if (matches.size <= FEW_MATCHES) return leading(walk, after, limit, (id) => matches.has(id));
    }
    from = batch.at(-1) ?? null;
  }
}

async function nextUnranked({ db, search, options, standings, rankOf, limit }: Walk, afterId: string | null) {
  let rows: SourceRef[] = [];
  for (let count = 2 * limit, after = afterId; ; count *= GROWTH) {
    const batch = await matchSources(db, search, { ...options, after, limit: count });
    rows = rows.concat(batch.filter((source) => rankOf(standings.of(source.source_id)) === null));
    if (rows.length >= limit || batch.length < count) return rows.slice(0, limit);
    after = batch.at(-1)?.source_id ?? null;
  }
}

// Lists of packages and sources, as pages show them: the catalog's rows with the warehouse's figures.
import { getPackages, matchPackages, type PackageMatch } from '../../catalog/packages/read-packages.ts';
import {
  admits,
  countByState,
  matchSources,
  type MatchOptions,
  type SourceRef,
} from '../../catalog/sources/match-sources.ts';
import {
  countSourcesIn,
  describeSources,
  findSource,
  sourceNotFound,
  type SourceKey,
} from '../../catalog/sources/read-sources.ts';
import { toBusinessTime } from '../../core/calendar.ts';
import { idText } from '../../core/contracts/common.ts';
import type { PackageFigures, RecentFigures } from '../../core/contracts/figures.ts';
import type { PackageList, PackageListQuery } from '../../core/contracts/packages.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import type { SourceFilter, SourceSearch, SourceWithFigures, StateCounts } from '../../core/contracts/sources.ts';
import { explainWaits } from '../../scheduler/waiting.ts';
import { figuresOfWeek, toRecentFigures } from '../model.ts';
import { refreshMirrorsBriefly } from '../write/mirror.ts';
import { lastSevenDays, type ReadContext } from './query.ts';
import { rankPackages } from './rank-packages.ts';
import { pageByFigure } from './rank-sources.ts';
import {
  ALL_PACKAGES,
  filtersOf,
  readRunTimes,
  readWeeks,
  readWeeksWithTotal,
  sumRollup,
  type Filters,
  type Weeks,
} from './rollups.ts';
import { currentStandings, type Standings } from './standings.ts';
import { followYield, selectByYield } from './yields.ts';

/** Gives the week and the last run of each package or source. */
async function readRecent(context: ReadContext, by: 'package_id' | 'source_id', filters: Filters, weeks?: Weeks) {
  const [weekOf, lastRuns] = await Promise.all([
    weeks ?? readWeeks(context, by, { filters }),
    readRunTimes(context.clickhouse, 'last', by, filters),
  ]);
  return (id: string) => {
    const at = lastRuns.get(id);
    return { week: weekOf(id), last_run_at: at === undefined ? null : toBusinessTime(at) };
  };
}

export async function withSourceFigures<Source extends { source_id: string; package_id: string }>(
  context: ReadContext,
  sources: Source[],
): Promise<(Source & RecentFigures & { last_run_at: string | null })[]> {
  if (sources.length === 0) return [];
  const recentOf = await readRecent(context, 'source_id', {
    package_id: [...new Set(sources.map((source) => source.package_id))],
    source_id: sources.map((source) => source.source_id),
  });
  return sources.map((source) => {
    const { week, last_run_at } = recentOf(source.source_id);
    return { ...source, ...toRecentFigures(week), last_run_at };
  });
}

export async function withPackageFigures<Package extends { package_id: string }>(
  context: ReadContext,
  packages: Package[],
  weeks?: Weeks,
): Promise<(Package & PackageFigures)[]> {
  const recentOf = await readRecent(
    context,
    'package_id',
    { package_id: packages.map((item) => item.package_id) },
    weeks,
  );
  return packages.map((item) => {
    const { week, last_run_at } = recentOf(item.package_id);
    return { ...item, ...toRecentFigures(week), ingested_by_day: week.ingested_count, last_run_at };
  });
}

/** With a category, each package also has its share of that category's figures. */
export async function searchPackages(context: ReadContext, query: PackageListQuery): Promise<PackageList> {
  const { category_l1, with_totals } = query;
  if (with_totals) await refreshMirrorsBriefly(context);
  const matches = await findPackages(context, query);
  const isNewestFirst = query.sort === 'created' && query.order !== 'asc';
  const page = isNewestFirst ? pageOfNewest(query, matches) : await rankPackages(context, query, matches);
  const [found, weeks] = await Promise.all([
    getPackages(context.db, page.items),
    with_totals ? readWeeksWithTotal(context, page.items, filtersOf({ category_l1 })) : undefined,
  ]);
  const packages = await withPackageFigures(context, found, category_l1 ? undefined : weeks);
  const shares = category_l1 ? await readShares(context, packages, category_l1, weeks) : [];
  const shareOf = new Map(shares.map(({ package_id, ...share }) => [package_id, share]));
  const items = packages.map((item) => ({ ...item, in_category: shareOf.get(item.package_id) ?? null }));
  return { ...page, items, totals: weeks && figuresOfWeek(weeks(ALL_PACKAGES)) };
}

async function findPackages(context: ReadContext, query: PackageListQuery): Promise<PackageMatch[]> {
  const { category_l1 } = query;
  const contributors = category_l1 ? await findContributors(context, category_l1) : [];
  const { admitted } = await selectByYield(context, 'package_id', query, filtersOf({ category_l1 }));
  const isAdmitted = admits(admitted);
  return (await matchPackages(context.db, query, contributors)).filter((pack) => isAdmitted(pack.package_id));
}

function pageOfNewest({ page_token, page_size }: PackageListQuery, matches: PackageMatch[]): Page<string> {
  const after = readPageToken(page_token, idText);
  const rest = matches.map((pack) => pack.package_id).filter((id) => after === null || id < after);
  return toPage(rest, page_size, (id) => id);
}

/** The packages that fetched videos for a category in the last 7 days, also through sources deleted since. */
async function findContributors(context: ReadContext, category: string): Promise<string[]> {
  await refreshMirrorsBriefly(context);
  const rows = await sumRollup(context.clickhouse, {
    measures: ['candidate_count'],
    dimensions: ['package_id'],
    filters: { category_l1: [category] },
    range: lastSevenDays(context),
  });
  return rows.filter((row) => row.candidate_count > 0).map((row) => row.package_id);
}

async function readShares(context: ReadContext, packages: { package_id: string }[], category: string, weeks?: Weeks) {
  const ids = packages.map((item) => item.package_id);
  const [sizes, weekOf] = await Promise.all([
    countSourcesIn(context.db, ids, category),
    weeks ?? readWeeks(context, 'package_id', { filters: { package_id: ids, category_l1: [category] } }),
  ]);
  return sizes.map((size) => {
    const week = weekOf(size.package_id);
    return { ...size, ...toRecentFigures(week), ingested_by_day: week.ingested_count };
  });
}

const scopeOf = ({ package_id, source_type }: SourceFilter) => filtersOf({ package_id, source_type });

export const selectSourcesByYield = (context: ReadContext, filter: SourceFilter) =>
  selectByYield(context, 'source_id', filter, scopeOf(filter));

export async function countSources(context: ReadContext, filter: SourceFilter): Promise<StateCounts> {
  const admitted = await followYield(context, filter, scopeOf(filter));
  return countByState(context.db, filter, { now: context.clock.now(), admitted });
}

export async function searchSources(context: ReadContext, search: SourceSearch): Promise<Page<SourceWithFigures>> {
  const deleted = search.only_deleted === true || search.state === 'deleted';
  const admitted = await followYield(context, search, scopeOf(search));
  const options = { now: context.clock.now(), deleted, admitted };
  const sort = search.sort === 'created' && search.only_deleted ? 'last_run' : search.sort;
  if (sort === 'created') {
    const page = await pageByCreation(context, search, options);
    return { ...page, items: await withSourceFigures(context, await withStates(context, page.items, deleted)) };
  }
  const standings = await currentStandings(context);
  const page = await pageByFigure(context, { ...search, sort }, options, standings);
  const sources = await withStates(context, page.items, deleted);
  return { ...page, items: sources.map((source) => ({ ...source, ...figuresIn(standings, source) })) };
}

const NO_FIGURES = {
  candidate_count_7d: 0,
  ingested_count_7d: 0,
  ingest_rate_7d: null,
  ingested_count_yesterday: 0,
  last_run: null,
};

/** The standings hold all that a sorted page shows. A later page has the first one's order, and the current figures. */
function figuresIn(standings: Standings, { source_id }: SourceRef) {
  const { candidate_count_7d, ingested_count_7d, ingest_rate_7d, ingested_count_yesterday, last_run } =
    standings.of(source_id) ?? NO_FIGURES;
  const last_run_at = last_run === null ? null : toBusinessTime(last_run);
  return { candidate_count_7d, ingested_count_7d, ingest_rate_7d, ingested_count_yesterday, last_run_at };
}

export async function showSource(context: ReadContext, key: SourceKey): Promise<SourceWithFigures> {
  const [source] = await withSourceFigures(context, await withStates(context, [await findSource(context.db, key)]));
  if (!source) throw sourceNotFound(key);
  return source;
}

async function pageByCreation({ db }: ReadContext, search: SourceSearch, options: MatchOptions) {
  const window = { after: readPageToken(search.page_token, idText), limit: search.page_size + 1 };
  const matches = await matchSources(db, search, { ...options, ...window, newestFirst: search.order === 'desc' });
  return toPage(matches, search.page_size, (source) => source.source_id);
}

async function withStates({ db, clock }: ReadContext, refs: SourceRef[], deleted = false) {
  if (refs.length === 0) return [];
  const now = clock.now();
  const sources = await describeSources(db, refs, now, deleted);
  const waits = await explainWaits(
    db,
    sources.filter((source) => source.task_status === 'waiting').map((source) => source.source_id),
    now,
  );
  const notWaiting = { wait_reason: null, wait_until: null };
  return sources.map((source) => ({ ...source, ...(waits.get(source.source_id) ?? notWaiting) }));
}

// One page of packages in the order asked for. They are few enough to be sorted whole.
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { PackageMatch } from '../../catalog/packages/read-packages.ts';
import { addDays } from '../../core/calendar.ts';
import { idText } from '../../core/contracts/common.ts';
import type { PackageListQuery } from '../../core/contracts/packages.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import { rate } from '../../core/report/funnel.ts';
import { INTAKE } from '../model.ts';
import { lastSevenDays, type ReadContext } from './query.ts';
import { filtersOf, readRunTimes, sumRollup } from './rollups.ts';

/** The lowest comes first, and then the newest package. */
type Rank = [number, number];
type Place = { package_id: string; rank: Rank };
const LAST: Rank = [1, 0];

/** The orders that first pages were cut from, by their digest. Later pages keep to them while figures move. */
const shownOrders = new LRUCache<string, string[]>({ maxSize: 200_000, sizeCalculation: (ids) => ids.length });

/** With a category, the figures are its share, as the list shows them. */
async function readValues(context: ReadContext, { sort, category_l1 }: PackageListQuery) {
  if (sort === 'created') return () => 0;
  if (sort === 'last_run') {
    const lastRuns = await readRunTimes(context.clickhouse, 'last', 'package_id');
    return (id: string) => lastRuns.get(id) ?? null;
  }
  const week = lastSevenDays(context);
  const yesterday = addDays(week.to, -1);
  const rows = await sumRollup(context.clickhouse, {
    measures: INTAKE,
    dimensions: ['package_id'],
    filters: filtersOf({ category_l1 }),
    range: sort === 'ingested_count_yesterday' ? { from: yesterday, to: yesterday } : week,
  });
  const sums = new Map(rows.map((row) => [row.package_id, row]));
  return (id: string) => {
    const { candidate_count = 0, ingested_count = 0 } = sums.get(id) ?? {};
    if (sort === 'ingest_rate_7d') return rate(ingested_count, candidate_count);
    return sort === 'candidate_count_7d' ? candidate_count : ingested_count;
  };
}

export async function rankPackages(
  context: ReadContext,
  query: PackageListQuery,
  matches: PackageMatch[],
): Promise<Page<string>> {
  const { sort, order = 'desc' } = query;
  const by = `${sort} ${order}`;
  const after = readPageToken(
    query.page_token,
    z.object({ by: z.literal(by), shown: z.string(), package_id: idText, rank: z.tuple([z.number(), z.number()]) }),
  );
  const valueOf = await readValues(context, query);
  const sign = order === 'asc' ? 1 : -1;
  const places = matches.map(({ package_id, status }): Place => {
    const value = valueOf(package_id);
    const group = sort === 'attention' && status === 'needs_attention' ? -1 : 0;
    return { package_id, rank: value === null ? LAST : [group, sign * value] };
  });
  const tieOrder = sort === 'created' ? -sign : 1;
  const byPlace = (a: Place, b: Place) =>
    a.rank[0] - b.rank[0] ||
    a.rank[1] - b.rank[1] ||
    tieOrder * (Number(a.package_id < b.package_id) - Number(a.package_id > b.package_id));
  places.sort(byPlace);

  const earlier = after && shownOrders.get(after.shown);
  const ids = earlier ?? places.map((place) => place.package_id);
  const shown = hash('sha256', ids.join(), 'base64url').slice(0, 16);
  let rest = places;
  if (earlier) {
    const placeOf = new Map(places.map((place) => [place.package_id, place]));
    rest = earlier.slice(earlier.indexOf(after.package_id) + 1).flatMap((id) => placeOf.get(id) ?? []);
  } else if (after) {
    rest = places.filter((place) => byPlace(after, place) < 0);
  }
  const page = toPage(rest, query.page_size, (last) => ({ by, shown, ...last }));
  if (page.next_page_token) shownOrders.set(shown, ids);
  return { ...page, items: page.items.map((place) => place.package_id) };
}

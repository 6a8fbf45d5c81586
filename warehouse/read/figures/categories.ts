import { z } from 'zod';
import { requirePackage } from '../../../catalog/packages/require-package.ts';
import { daysOf } from '../../../core/business-day.ts';
import {
  MAX_SHARES,
  type CategoryFigures,
  type Distribution,
  type DistributionQuery,
  type Shares,
} from '../../../core/contracts/figures.ts';
import { groupBy } from '../../../core/group-by.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../../core/contracts/page-token.ts';
import { sumOf } from '../../../core/sum.ts';
import { statement } from '../../../infra/sql-files.ts';
import { resolveDayRange } from '../day-range.ts';
import { refreshMirrorsBriefly } from '../../write/mirror.ts';
import { INTAKE, lastSevenDays, toRecentFigures, toWeek } from '../recent-figures.ts';
import { oneOrAll, sumRollup } from '../sum-rollup.ts';
import type { ReadContext } from '../subject.ts';

const CATEGORY_SIZES = statement('clickhouse', 'figures/category-sizes');

type Sizes = Pick<CategoryFigures, 'category_l1' | 'running_package_count' | 'query_count' | 'account_count'>;

/** Level-1 categories by name. One whose sources are all deleted is listed while it has figures. */
export async function listCategories(context: ReadContext, request: PageRequest): Promise<Page<CategoryFigures>> {
  const { clickhouse } = context;
  await refreshMirrorsBriefly(context);
  const range = lastSevenDays(context);
  const after = readPageToken(request.page_token, z.string().max(1000)) ?? '';
  const [sizes, days, lifetimes] = await Promise.all([
    clickhouse.query<Sizes>(CATEGORY_SIZES, { after, limit: request.page_size + 1 }),
    sumRollup(clickhouse, { sums: INTAKE, range, by: ['category_l1', 'business_day'], withoutDeletedPackages: true }),
    sumRollup(clickhouse, { sums: ['library_count'], by: ['category_l1'] }),
  ]);
  const daysByCategory = groupBy(days, (row) => row.category_l1);
  const libraryOf = new Map(lifetimes.map((row) => [row.category_l1, row.library_count]));
  const categories = sizes.map((size) => {
    const week = toWeek(daysOf(range), daysByCategory.get(size.category_l1));
    const library_total = libraryOf.get(size.category_l1) ?? 0;
    return { ...size, ...toRecentFigures(week), ingested_count_today: week.ingested_count.at(-1) ?? 0, library_total };
  });
  return toPage(categories, request.page_size, (category) => category.category_l1);
}

export async function readDistribution(context: ReadContext, query: DistributionQuery): Promise<Distribution> {
  if (query.package_id) await requirePackage(context.db, query.package_id);
  await refreshMirrorsBriefly(context);
  const rows = await sumRollup(context.clickhouse, {
    sums: ['ingested_count'],
    range: query.span === 'all_time' ? undefined : resolveDayRange(context.clock, query),
    where: {
      package_id: oneOrAll(query.package_id),
      category_l1: oneOrAll(query.category_l1),
      category_l2: oneOrAll(query.category_l2),
    },
    by: ['category_l1', 'category_l2', 'category_l3', 'platform'],
    withoutDeletedPackages: true,
  });
  const ingestedOf = (some: typeof rows) => sumOf(some, (row) => row.ingested_count);
  const ingested_count = ingestedOf(rows);

  function sharesBy(...levels: (keyof Omit<Distribution, 'ingested_count'>)[]): Shares {
    const groups = groupBy(
      rows.filter((row) => row.ingested_count > 0),
      (row) => JSON.stringify(levels.map((level) => row[level])),
    );
    const items = [...groups]
      .map(([path, ofPath]) => ({
        path: JSON.parse(path) as string[],
        ingested_count: ingestedOf(ofPath),
      }))
      .sort((a, b) => b.ingested_count - a.ingested_count || a.path.join().localeCompare(b.path.join()))
      .slice(0, MAX_SHARES);
    return { items, other_count: items.reduce((rest, item) => rest - item.ingested_count, ingested_count) };
  }

  return {
    ingested_count,
    category_l1: sharesBy('category_l1'),
    category_l2: sharesBy('category_l1', 'category_l2'),
    category_l3: sharesBy('category_l1', 'category_l2', 'category_l3'),
    platform: sharesBy('platform'),
  };
}

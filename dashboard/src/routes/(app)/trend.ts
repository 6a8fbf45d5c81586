import type { Trend, TrendQuery } from '$core/contracts/figures';
import type { Resource } from '$lib/api/resource.svelte';
import { categoryPalette, packagePalette, PLATFORM_COLORS } from '$lib/charts/colors';
import { topSeries, type Series } from '$lib/charts/series';
import { common } from '$lib/messages/common';
import { overview } from '$lib/messages/overview';
import { platforms } from '$lib/messages/vocabulary';
import { getChoice } from '$lib/url-state';

export const INTERVALS = ['day', 'hour'] as const;
export const STACKINGS = ['package', 'category', 'platform'] as const;
export const MEASURES = ['fetched', 'ingested'] as const;

/** The breakdown names so many, however many packages there are. */
const LISTED_SERIES = 50;

const getMeasure = () => (getChoice('measure', MEASURES) === 'fetched' ? 'candidate_count' : 'ingested_count');

export const getTrendQuery = (): TrendQuery => ({
  interval: getChoice('interval', INTERVALS),
  by: getChoice('by', STACKINGS),
  top: LISTED_SERIES,
  top_by: getMeasure(),
});

/** None while the answer is to an earlier choice, whose keys would take colours from the wrong palette. */
export function seriesOf({ data, outdated }: Resource<Trend>): Series[] {
  if (!data || outdated) return [];
  const measure = getMeasure();
  const all = data.series.map((one) => ({
    key: one.key,
    label: one.is_sample ? common.sampleLabel({ name: one.label }) : one.label,
    values: one[measure],
  }));

  const { by } = getTrendQuery();
  if (by === 'platform') {
    return PLATFORM_COLORS.flatMap(([platform, color]) =>
      all.filter(({ key }) => key === platform).map((one) => ({ ...one, label: platforms[platform](), color })),
    );
  }
  const { series_count: count = 0, [measure]: values = [] } = data.other ?? {};
  const unlisted =
    count > 0 ? { key: '(unlisted)', label: overview.smallerSeries({ count }), count, values } : undefined;
  const palette = by === 'package' ? packagePalette : categoryPalette;
  return topSeries(all, (count) => common.otherCount({ count }), palette, unlisted);
}

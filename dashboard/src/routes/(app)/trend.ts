import type { Trend, TrendQuery } from '$core/contracts/figures';
import type { Resource } from '$lib/api/resource.svelte';
import { categoryPalette, packagePalette, PLATFORM_COLORS } from '$lib/charts/colors';
import { topSeries, type Series } from '$lib/charts/series';
import { common } from '$lib/messages/common';
import { platforms } from '$lib/messages/vocabulary';
import { getChoice } from '$lib/url-state';

export const INTERVALS = ['day', 'hour'] as const;
export const STACKINGS = ['package', 'category', 'platform'] as const;
export const MEASURES = ['fetched', 'ingested'] as const;

export const getTrendQuery = (): TrendQuery => ({
  interval: getChoice('interval', INTERVALS),
  by: getChoice('by', STACKINGS),
});

/** None while the answer is to an earlier choice, whose keys would take colours from the wrong palette. */
export function seriesOf({ data, outdated }: Resource<Trend>): Series[] {
  if (!data || outdated) return [];
  const measure = getChoice('measure', MEASURES) === 'fetched' ? 'candidate_count' : 'ingested_count';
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
  return topSeries(all, (count) => common.otherCount({ count }), by === 'package' ? packagePalette : categoryPalette);
}

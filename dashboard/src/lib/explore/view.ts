// Everything that a person can choose in Explore, as one plain value that survives JSON and a URL.
import { isBusinessDay, type DayRange } from '../../../../core/calendar.ts';
import type { ExploreFilters } from '../../../../core/contracts/explore.ts';
import {
  INTERVALS,
  ORDERS,
  RANKED_DIMENSIONS,
  type Interval,
  type RankedDimension,
} from '../../../../core/explore-choices.ts';
import { DIMENSION_NAMES, EXPLORE_MEASURES, type Dimension, type ExploreMeasure } from '../../../../core/figures.ts';
import { PLATFORMS, SOURCE_TYPES } from '../../../../core/vocabulary.ts';
import { RANGE_PRESETS, type RangePreset } from '../range-presets.ts';

export { INTERVALS, ORDERS, RANKED_DIMENSIONS, type Interval, type RankedDimension };

export const TABS = ['leaderboards', 'pivot'] as const;

export type Filters = Pick<ExploreFilters, RankedDimension>;

export interface ExploreView {
  /** A preset stays a name, so that a kept view moves with the calendar. */
  range: RangePreset | DayRange;
  compare: 'before' | 'none' | DayRange;
  filters: Filters;
  /** The one that the chart, the leaderboards and the pivot show. */
  measure: ExploreMeasure;
  showsAllMeasures: boolean;
  /** Null leaves it to the length of the range. */
  interval: Interval | null;
  tab: (typeof TABS)[number];
  order: (typeof ORDERS)[number];
  /** The leaderboard that is shown in full. */
  expanded: RankedDimension | null;
  pivot: { rows: Dimension; subrows: Dimension | null; columns: Dimension };
}

export const DEFAULT_VIEW: ExploreView = {
  range: 'last_7_days',
  compare: 'before',
  filters: {},
  measure: 'ingested_count',
  showsAllMeasures: false,
  interval: null,
  tab: 'leaderboards',
  order: 'largest',
  expanded: null,
  pivot: { rows: 'package_id', subrows: null, columns: 'business_day' },
};

const KNOWN_VALUES: Partial<Record<RankedDimension, readonly string[]>> = {
  platform: PLATFORMS,
  source_type: SOURCE_TYPES,
};

function daysIn(params: URLSearchParams, prefix: string): DayRange | undefined {
  const [from, to] = [params.get(`${prefix}from`) ?? '', params.get(`${prefix}to`) ?? ''];
  return isBusinessDay(from) && isBusinessDay(to) ? { from, to } : undefined;
}

export const parseRange = (params: URLSearchParams): ExploreView['range'] | undefined =>
  daysIn(params, '') ?? RANGE_PRESETS.find((preset) => preset === params.get('range'));

/** Whatever makes no sense counts as left out. */
export function parseView(params: URLSearchParams): ExploreView {
  const oneOf = <Value extends string>(name: string, values: readonly Value[]) =>
    values.find((value) => value === params.get(name));

  const filters = RANKED_DIMENSIONS.flatMap((name) => {
    const values = [...new Set(params.getAll(name))].filter(
      (value) => KNOWN_VALUES[name]?.includes(value) ?? (value !== '' && !value.includes('\0')),
    );
    return values.length > 0 ? [[name, values] as const] : [];
  });

  const { pivot } = DEFAULT_VIEW;
  const rows = oneOf('rows', DIMENSION_NAMES) ?? pivot.rows;
  const others = DIMENSION_NAMES.filter((name) => name !== rows);
  const columns = oneOf('columns', others) ?? (rows === pivot.columns ? pivot.rows : pivot.columns);
  const subrows = oneOf('subrows', others);

  return {
    range: parseRange(params) ?? DEFAULT_VIEW.range,
    compare: daysIn(params, 'compare_') ?? oneOf('compare', ['none'] as const) ?? DEFAULT_VIEW.compare,
    filters: Object.fromEntries(filters),
    measure: oneOf('measure', EXPLORE_MEASURES) ?? DEFAULT_VIEW.measure,
    showsAllMeasures: params.get('measures') === 'all',
    interval: oneOf('interval', INTERVALS) ?? null,
    tab: oneOf('tab', TABS) ?? DEFAULT_VIEW.tab,
    order: oneOf('order', ORDERS) ?? DEFAULT_VIEW.order,
    expanded: oneOf('expanded', RANKED_DIMENSIONS) ?? null,
    pivot: { rows, subrows: subrows && subrows !== columns ? subrows : null, columns },
  };
}

function paramsOf({ range, compare, filters, showsAllMeasures, pivot, ...named }: ExploreView): [string, string][] {
  const params = {
    ...(typeof range === 'string' ? { range } : { from: range.from, to: range.to }),
    ...(typeof compare === 'string' ? { compare } : { compare_from: compare.from, compare_to: compare.to }),
    ...filters,
    measures: showsAllMeasures ? 'all' : null,
    ...named,
    ...pivot,
  };
  return Object.entries(params).flatMap(([name, values]) =>
    [values ?? []].flat().map((value): [string, string] => [name, value]),
  );
}

/** The address of a view. It names only what differs from the default. */
export function explorePath(view: Partial<ExploreView>): string {
  const defaults = new Map(paramsOf(DEFAULT_VIEW));
  const chosen = paramsOf({ ...DEFAULT_VIEW, ...view }).filter(([name, value]) => defaults.get(name) !== value);
  return chosen.length > 0 ? `/explore?${new URLSearchParams(chosen)}` : '/explore';
}

export const withoutFilter = (filters: Filters, dimension: RankedDimension): Filters =>
  Object.fromEntries(Object.entries(filters).filter(([name]) => name !== dimension));

/** Adds the value to its dimension's filter, or takes it out if it is there. */
export function toggleFilter(filters: Filters, dimension: RankedDimension, value: string): Filters {
  const chosen: string[] = filters[dimension] ?? [];
  const values = chosen.includes(value) ? chosen.filter((one) => one !== value) : [...chosen, value];
  return values.length > 0 ? { ...filters, [dimension]: values } : withoutFilter(filters, dimension);
}

import type { DayRange } from '$core/calendar';
import type { ExploreLabels } from '$core/contracts/explore';
import type { Dimension, ExploreMeasure } from '$core/figures';
import { LANGUAGE_TAGS } from '$core/language';
import { DASH, formatDay, formatRange } from '$lib/i18n/format';
import { locale } from '$lib/i18n/locale';
import { wordFor } from '$lib/i18n/word-for';
import { explore, measureNames } from '$lib/messages/explore';
import { platforms, sourceTypes } from '$lib/messages/vocabulary';

export const measureName = (measure: ExploreMeasure): string => measureNames[measure]();

const BETTER: Partial<Record<ExploreMeasure, 'down' | 'neither'>> = {
  failed_run_count: 'down',
  download_pending_count: 'down',
  run_count: 'neither',
  undeduplicated_count: 'neither',
};

/** How `Delta` is to read a change in this measure. */
export const deltaOf = (measure: ExploreMeasure) =>
  ({ better: BETTER[measure] ?? 'up', isRate: measure === 'ingest_rate' }) as const;

// A bare date is read as midnight in UTC.
const dates = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat(LANGUAGE_TAGS[locale.current], { timeZone: 'UTC', ...options });

export const formatMonth = (month: string): string =>
  dates({ year: 'numeric', month: 'short' }).format(new Date(`${month}-01`));

/** With the years only if one of them is not today's. */
export function formatDays({ from, to }: DayRange, today: string): string {
  if ([from, to].every((day) => day.startsWith(today.slice(0, 4)))) return formatRange({ from, to });
  return [...new Set([from, to])].map((day) => dates({ dateStyle: 'medium' }).format(new Date(day))).join(' – ');
}

export interface ValueLabel {
  label: string;
  /** What tells it from another of the same name. */
  detail?: string;
  is_sample?: boolean;
  is_deleted?: boolean;
}

/** A dimension's value as people know it. A package or source that is not known keeps its id. */
export function labelOf(dimension: Dimension, value: string, labels?: ExploreLabels): ValueLabel {
  switch (dimension) {
    case 'package_id':
      return { label: value, ...labels?.package_id[value] };
    case 'source_id': {
      const source = labels?.source_id[value];
      return { label: value, ...source, detail: source && `${platforms[source.platform]()} · ${source.package_name}` };
    }
    case 'platform':
      return { label: wordFor(platforms, value) };
    case 'source_type':
      return { label: wordFor(sourceTypes, value) };
    case 'business_day':
      return { label: formatDay(value) };
    case 'week':
      return { label: explore.weekOf({ day: formatDay(value) }) };
    case 'month':
      return { label: formatMonth(value) };
    case 'hour':
      return { label: `${value}:00` };
    default:
      return { label: value || DASH };
  }
}

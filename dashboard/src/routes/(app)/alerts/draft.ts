// What the form holds while it is typed, and the rule that it stands for.
import type { AlertRule, Subscription, SubscriptionRule } from '$core/contracts/subscriptions';
import { DIMENSION, DIMENSION_NAMES, EXPLORE_MEASURES, type ExploreMeasure } from '$core/figures';
import type { Language } from '$core/language';
import type { Filters } from '$core/subscription-wording';

/** An alert's days follow from its period, so no stretch of the calendar can filter it. */
export const ALERT_DIMENSIONS = DIMENSION_NAMES.filter((name) => DIMENSION[name].grain !== 'day');

export interface Draft extends Pick<Subscription, 'name' | 'hour' | 'language' | 'webhook_ids' | 'saved_queries'> {
  type: SubscriptionRule['type'];
  period: SubscriptionRule['period'];
  weekday: number;
  measure: ExploreMeasure;
  /** A rate is typed as a percentage. */
  threshold: string;
  percent: string;
  filters: Filters;
  saved_query_id: string;
  column: string;
  saved_query_ids: string[];
  addresses: string;
}

/** A new one takes `measure` or `saved_query_id`, and each dimension's values as repeated parameters, from the address. */
export function newDraft(kind: 'digest' | 'alert', query: URLSearchParams, language: Language): Draft {
  const dimensions = kind === 'digest' ? (['package_id'] as const) : ALERT_DIMENSIONS;
  const saved_query_id = query.get('saved_query_id') ?? '';
  const alertType = saved_query_id ? 'query_rows' : 'fall';
  return {
    name: '',
    type: kind === 'digest' ? 'digest' : alertType,
    period: kind === 'digest' ? 'week' : 'day',
    weekday: 1,
    hour: 9,
    measure: EXPLORE_MEASURES.find((name) => name === query.get('measure')) ?? 'ingested_count',
    threshold: '',
    percent: '50',
    filters: Object.fromEntries(
      dimensions.filter((name) => query.has(name)).map((name) => [name, [...new Set(query.getAll(name))]]),
    ),
    saved_query_id,
    column: '',
    saved_query_ids: saved_query_id ? [saved_query_id] : [],
    saved_queries: [],
    language,
    addresses: '',
    webhook_ids: [],
  };
}

const scaleOf = (measure: ExploreMeasure) => (measure === 'ingest_rate' ? 100 : 1);
// 0.07 × 100 is 7.000000000000001.
const rounded = (value: number) => Number(value.toPrecision(15));

export function draftOf({ name, rule, hour, language, addresses, webhook_ids, saved_queries }: Subscription): Draft {
  const scale = 'measure' in rule ? scaleOf(rule.measure) : 1;
  return {
    ...newDraft('alert', new URLSearchParams(), language),
    ...structuredClone(rule),
    saved_query_ids: saved_queries.map(({ saved_query_id }) => saved_query_id),
    saved_queries,
    threshold: 'threshold' in rule ? String(rounded(rule.threshold * scale)) : '',
    percent: rule.type === 'fall' ? String(rule.percent) : '50',
    name,
    hour,
    addresses: addresses.join(', '),
    webhook_ids: [...webhook_ids],
  };
}

export function ruleOf({ type, period, weekday, measure, threshold, percent, ...draft }: Draft): SubscriptionRule {
  const filters = draft.filters as AlertRule['filters'];
  const { saved_query_id, column } = draft;
  const saved_query_ids = [...draft.saved_query_ids];
  if (type === 'digest')
    return { type, period, weekday, filters, ...(saved_query_ids.length > 0 && { saved_query_ids }) };
  if (type === 'query_rows') return { type, period, saved_query_id };
  if (type === 'query_above' || type === 'query_below')
    return { type, period, saved_query_id, column, threshold: Number(threshold) };
  if (type === 'fall') return { type, period, measure, filters, percent: Number(percent) };
  return { type, period, measure, filters, threshold: rounded(Number(threshold) / scaleOf(measure)) };
}

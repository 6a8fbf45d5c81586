// How the fields that rules limit are spread over some videos.
import type { ChartedField, FieldDistribution } from '../contracts/rule-preview.ts';
import { conditionsOf, language, year } from './judge.ts';
import type { BusinessRules } from './settings.ts';
import type { VideoFacts } from './video-facts.ts';
import type { Bound, BusinessRuleId } from './vocabulary.ts';

export const READ_FIELD = {
  resolution: ({ width, height }) => (width == null || height == null ? null : Math.min(width, height)),
  duration_seconds: (facts) => facts.duration_seconds,
  view_count: (facts) => facts.view_count,
  like_count: (facts) => facts.like_count,
  year,
  language,
  availability: (facts) => facts.availability,
} satisfies Record<ChartedField, (facts: VideoFacts) => number | string | null | undefined>;

export interface Histogram {
  add(facts: VideoFacts, weight: number): void;
  result(): FieldDistribution;
}

type NameField = 'language' | 'availability';
type Limit = [setting: Bound, at: number | null];

const MOST_NAMES = 8;

/** The limits are edges too, so that no bucket has videos from both sides of one. */
function ofNumbers(
  rule_id: BusinessRuleId,
  field: Exclude<ChartedField, NameField>,
  usualEdges: number[],
  [lowName, low]: Limit,
  [highName, high]: Limit | [null, null] = [null, null],
): Histogram {
  const edges = [
    ...usualEdges.filter((at) => at !== low && at !== high).map((at) => ({ at, limit: null })),
    ...(low === null ? [] : [{ at: low, limit: lowName }]),
    ...(high === null ? [] : [{ at: high, limit: highName }]),
  ].sort((a, b) => a.at - b.at);
  const lowIndex = low === null ? -1 : edges.findIndex(({ limit }) => limit === lowName);
  const highIndex = high === null ? edges.length : edges.findIndex(({ limit }) => limit === highName);
  const buckets = [undefined, ...edges].map((start, index) => ({
    name: null,
    from: start?.at ?? null,
    to: edges[index]?.at ?? null,
    limit: start?.limit ?? null,
    is_allowed: index > lowIndex && index <= highIndex,
    video_count: 0,
  }));
  let unknown = 0;
  return {
    add(facts, weight) {
      const value = READ_FIELD[field](facts) ?? null;
      // A value that equals the upper limit passes, so it stays under that edge.
      const bucket =
        value !== null &&
        buckets.find(({ to }, index) => to === null || value < to || (value === to && index === highIndex));
      if (bucket) bucket.video_count += weight;
      else unknown += weight;
    },
    result: () => ({
      rule_id,
      field,
      unknown_count: Math.round(unknown),
      other_count: 0,
      buckets: buckets.map((bucket) => ({ ...bucket, video_count: Math.round(bucket.video_count) })),
    }),
  };
}

function ofNames(rule_id: 'language' | 'access', field: NameField, rules: BusinessRules): Histogram {
  const conditions = conditionsOf(rule_id, rules[rule_id]);
  const counts = new Map<string, number>();
  let unknown = 0;
  return {
    add(facts, weight) {
      const name = READ_FIELD[field](facts);
      if (name) counts.set(name, (counts.get(name) ?? 0) + weight);
      else unknown += weight;
    },
    result() {
      const ranked = [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || (a < b ? -1 : 1));
      const buckets = ranked.slice(0, MOST_NAMES).map(([name, count]) => ({
        name,
        from: null,
        to: null,
        limit: null,
        is_allowed: conditions.every((condition) => condition.holds({ url: '', [field]: name }) !== false),
        video_count: Math.round(count),
      }));
      const others = ranked.slice(MOST_NAMES).reduce((total, [, count]) => total + count, 0);
      return { rule_id, field, unknown_count: Math.round(unknown), other_count: Math.round(others), buckets };
    },
  };
}

/** One for each field that an enabled rule can limit, also while it has no limit, so that one can be chosen. */
export function histogramsOf(rules: BusinessRules, thisYear: number): Histogram[] {
  const { quality, popularity, year: years } = rules;
  const histograms: Histogram[] = [];
  if (quality.enabled) {
    histograms.push(
      ofNumbers('quality', 'resolution', [360, 480, 720, 1080, 1440, 2160], ['min_resolution', quality.min_resolution]),
      ofNumbers(
        'quality',
        'duration_seconds',
        [30, 60, 180, 600, 1200, 3600],
        ['min_duration_seconds', quality.min_duration_seconds],
        ['max_duration_seconds', quality.max_duration_seconds],
      ),
    );
  }
  if (popularity.enabled) {
    histograms.push(
      ofNumbers('popularity', 'view_count', [100, 1e3, 1e4, 1e5, 1e6], ['min_views', popularity.min_views]),
      ofNumbers('popularity', 'like_count', [10, 100, 1e3, 1e4, 1e5], ['min_likes', popularity.min_likes]),
    );
  }
  if (rules.language.enabled) histograms.push(ofNames('language', 'language', rules));
  if (years.enabled) {
    const edges = [10, 5, 3, 2, 1, 0].map((ago) => thisYear - ago);
    histograms.push(ofNumbers('year', 'year', edges, ['from_year', years.from_year], ['to_year', years.to_year]));
  }
  if (rules.access.enabled) histograms.push(ofNames('access', 'availability', rules));
  return histograms;
}

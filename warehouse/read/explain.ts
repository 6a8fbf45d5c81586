// Why the ingested videos changed between two ranges. The arithmetic is in core/explain/.
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import { addDays, countDays, type DayRange } from '../../core/calendar.ts';
import { sumOf } from '../../core/collections.ts';
import { cutComparison, rangeBefore } from '../../core/comparison.ts';
import type { Cause, ExplainQuery, Explanation, Measured } from '../../core/contracts/explain.ts';
import { mapPair, type Pair, type Ratio } from '../../core/explain/log-mean.ts';
import { orderRules } from '../../core/explain/rule-order.ts';
import { shareOfSource, splitChange } from '../../core/explain/split-change.ts';
import { EXPLORE_LIMITS } from '../../core/figures.ts';
import { refreshMirrorsBriefly } from '../write/mirror.ts';
import { readState } from '../write/state.ts';
import { readLabels, toComparedRange } from './explore.ts';
import { readIntakes, type PackageIntakes } from './intakes.ts';
import { requireAtMostDays, resolveDayRange, type ReadContext } from './query.ts';

const SOURCES_SHOWN = 5;

/** An end that is left out gives the comparison as many days as the range. */
function comparisonOf(range: DayRange, { compare_from: from, compare_to: to }: ExplainQuery): DayRange {
  const days = countDays(range);
  if (from) return { from, to: to ?? addDays(from, days - 1) };
  return to ? { from: addDays(to, 1 - days), to } : rangeBefore(range);
}

const largestFirst = (a: { change: number }, b: { change: number }) => Math.abs(b.change) - Math.abs(a.change);

const toMeasured = (cause: Cause, ratios: Pair<Ratio>): Pair<Measured> =>
  mapPair(ratios, (ratio) => (cause === 'runs' ? { ...ratio, out_of: null } : ratio));

export function partsOfPackage({ package_id, intakes, rulePlaces, sources }: PackageIntakes) {
  const rules = orderRules(intakes, rulePlaces);
  return splitChange(intakes, rules).map((part) => ({
    package_id,
    ...part,
    ...toMeasured(part.cause, part),
    sources: sources
      .map(({ source_id, intakes: ofSource }) => ({ source_id, ...shareOfSource(part, intakes, ofSource, rules) }))
      .filter(({ change }) => Math.sign(change) === Math.sign(part.change) && Math.abs(change) >= 0.5)
      .sort(largestFirst)
      .slice(0, SOURCES_SHOWN)
      .map((source) => ({
        ...source,
        ...toMeasured(part.cause, source),
        change: Math.sign(source.change) * Math.round(Math.abs(source.change)),
      })),
  }));
}

export async function explainChange(context: ReadContext, query: ExplainQuery): Promise<Explanation> {
  const { db, clickhouse, clock } = context;
  const range = resolveDayRange(clock, query);
  const comparison = comparisonOf(range, query);
  for (const days of [range, comparison]) requireAtMostDays(days, EXPLORE_LIMITS.daysBySource, 'In Explain');
  if (query.package_id) await requirePackage(db, query.package_id);
  await refreshMirrorsBriefly(context);

  const { folded_at, rebuild } = await readState(db);
  const { range: now, compare: before } = cutComparison(range, comparison, clock.now());
  const packages = await readIntakes(clickhouse, { before, now }, query.package_id);
  const parts = packages.flatMap(partsOfPackage).sort(largestFirst);
  const labels = await readLabels(
    db,
    parts.map((part) => part.package_id),
    parts.flatMap((part) => part.sources.map((source) => source.source_id)),
  );
  const ingested_count = sumOf(packages, ({ intakes }) => intakes.now.ingested);
  const previous_ingested_count = sumOf(packages, ({ intakes }) => intakes.before.ingested);
  return {
    ...toComparedRange(now),
    compare: toComparedRange(before),
    ingested_count,
    previous_ingested_count,
    change: ingested_count - previous_ingested_count,
    // Sample data may be removed between the reads, and then has no labels.
    parts: parts.map((part) => {
      const { label: package_name = part.package_id, is_sample = false } = labels.package_id[part.package_id] ?? {};
      const sources = part.sources.flatMap((source) => {
        const known = labels.source_id[source.source_id];
        return known ? [{ ...source, source_type: known.source_type, label: known.label }] : [];
      });
      return { ...part, package_name, is_sample, sources };
    }),
    is_rebuilding: rebuild !== null,
    updated_at: folded_at,
  };
}

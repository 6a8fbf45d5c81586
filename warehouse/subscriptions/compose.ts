// What a digest or an alert says of the period that ends on a given day. Every figure is Explore's or Explain's.
import { judgeAlert, SMALLEST_USUAL_COUNT, stateAfter, USUAL_WEEKS, type Sample } from '../../core/alert-rule.ts';
import { addDays, type BusinessDay, type DayRange } from '../../core/calendar.ts';
import type { ExplainPart } from '../../core/contracts/explain.ts';
import type { Explore, ExploreFigures, ExploreFilters } from '../../core/contracts/explore.ts';
import type { AttentionReason } from '../../core/contracts/packages.ts';
import type { AlertRule, DigestRule, Episode } from '../../core/contracts/subscriptions.ts';
import { DIGEST_MEASURES, EXPLORE_LIMITS, fieldsOf } from '../../core/figures.ts';
import { daysInPeriod, periodEnding } from '../../core/subscription-schedule.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { explainChange } from '../read/explain.ts';
import { explore, readLabels } from '../read/explore.ts';
import type { ReadContext } from '../read/query.ts';

const MOST_CAUSES = 3;
const MOST_PACKAGES = 10;

const readPackages = (db: Queryable, { package_id }: ExploreFilters) =>
  db.query<{ package_id: string; attention_reasons: AttentionReason[] }>(sql`
    SELECT package_id, CASE WHEN status = 'needs_attention' THEN attention_reasons ELSE '{}' END AS attention_reasons
    FROM strategy_package
    WHERE deleted_at IS NULL AND (${package_id === undefined}::boolean OR package_id = ANY (${package_id ?? []}::text[]))
    ORDER BY package_id`);

/** A deleted package leaves both periods, so that deleting it is no fall. */
async function withoutDeleted(db: Queryable, filters: ExploreFilters): Promise<ExploreFilters> {
  if (!filters.package_id) return filters;
  return { ...filters, package_id: (await readPackages(db, filters)).map((row) => row.package_id) };
}

async function readCauses(context: ReadContext, range: DayRange, compare: DayRange, packageIds: string[] | undefined) {
  const { parts } = await explainChange(context, {
    ...range,
    compare_from: compare.from,
    compare_to: compare.to,
    ...(packageIds?.length === 1 && { package_id: packageIds[0] }),
  });
  return parts.filter((part) => packageIds?.includes(part.package_id) ?? true);
}

/** Names are kept in the message, which must read the same after a package is renamed. */
async function readNames(db: Queryable, filters: ExploreFilters, packageIds: string[] = []) {
  const labels = await readLabels(db, [...(filters.package_id ?? []), ...packageIds], filters.source_id);
  const named = [...Object.entries(labels.package_id), ...Object.entries(labels.source_id)];
  return {
    names: Object.fromEntries(named.map(([id, { label }]) => [id, label])),
    sample_ids: named.filter(([, label]) => label.is_sample).map(([id]) => id),
  };
}

export async function composeDigest(context: ReadContext, rule: DigestRule, through: BusinessDay) {
  const { db } = context;
  const range = periodEnding(rule, through);
  const compare = periodEnding(rule, addDays(through, -daysInPeriod(rule)));
  const filters = await withoutDeleted(db, rule.filters);
  const { rows, total, has_sample_data } = await explore(context, {
    ...range,
    compare,
    filters,
    measures: [...DIGEST_MEASURES],
    dimensions: ['package_id'],
    limit: EXPLORE_LIMITS.rows,
  });
  const rowOf = new Map(rows.map((row) => [row.package_id, row]));
  const toLookAt = (await readPackages(db, filters))
    .map((pack) => {
      const row = rowOf.get(pack.package_id);
      const [now, before] = [row?.ingested_count ?? 0, row?.previous?.ingested_count ?? 0];
      const has_fallen = before >= SMALLEST_USUAL_COUNT && now * 2 <= before;
      return { ...pack, ingested_count: now, previous_ingested_count: before, has_fallen };
    })
    .filter((pack) => pack.has_fallen || pack.attention_reasons.length > 0)
    .sort((a, b) => a.ingested_count - a.previous_ingested_count - (b.ingested_count - b.previous_ingested_count));
  const packages = toLookAt.slice(0, MOST_PACKAGES);
  const figuresOf = (figures: ExploreFigures = {}) => fieldsOf(DIGEST_MEASURES, (name) => figures[name] ?? null);
  return {
    ...range,
    ...(await readNames(
      db,
      filters,
      packages.map((pack) => pack.package_id),
    )),
    rule: { ...rule, filters: filters.package_id?.length ? { package_id: filters.package_id } : rule.filters },
    compare,
    has_sample_data,
    figures: figuresOf(total),
    previous: figuresOf(total.previous),
    causes: (await readCauses(context, range, compare, filters.package_id)).slice(0, MOST_CAUSES),
    packages,
    more_package_count: toLookAt.length - packages.length,
  };
}

export async function composeAlert(
  context: ReadContext,
  rule: AlertRule,
  through: BusinessDay,
  episode: Episode | null,
) {
  const { db } = context;
  const filters = await withoutDeleted(db, rule.filters);
  const weeksAgo = (weeks: number) => periodEnding(rule, addDays(through, -7 * weeks));
  const measures = [...new Set([rule.measure, 'run_count', 'candidate_count'] as const)];
  const read = (weeks: number) => explore(context, { ...weeksAgo(weeks), filters, measures, dimensions: [], limit: 1 });
  const sampleOf = ({ total }: Explore): Sample => ({
    value: total[rule.measure] ?? null,
    run_count: total.run_count ?? 0,
    candidate_count: total.candidate_count ?? 0,
  });

  const current = await read(0);
  const earlier: Sample[] = [];
  if (rule.type === 'fall') for (let weeks = USUAL_WEEKS; weeks > 0; weeks--) earlier.push(sampleOf(await read(weeks)));
  const reading = judgeAlert(rule, sampleOf(current), earlier, episode);
  const { state, since } = stateAfter(reading, episode, through);

  // Explain splits ingested videos by package, and knows no other filter.
  const isExplained = rule.measure === 'ingested_count' && Object.keys(filters).every((name) => name === 'package_id');
  const pushesOver = ({ change }: ExplainPart) => (rule.type === 'above' ? change > 0 : change < 0);
  const parts =
    isExplained && state === 'firing' && !episode
      ? await readCauses(context, weeksAgo(0), weeksAgo(1), filters.package_id)
      : [];
  return {
    ...weeksAgo(0),
    ...reading,
    ...(await readNames(db, rule.filters)),
    rule,
    compare: weeksAgo(1),
    has_sample_data: current.has_sample_data,
    state,
    since,
    causes: parts.filter(pushesOver).slice(0, MOST_CAUSES),
  };
}

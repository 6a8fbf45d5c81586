// Why the ingested videos changed between two ranges. The arithmetic is in core/explain/.
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import { addDays, countDays, requireForwardRange, type DayRange } from '../../core/calendar.ts';
import { groupBy, sumOf } from '../../core/collections.ts';
import type { ExplainPart, ExplainQuery, Explanation, Measured, MovedSource } from '../../core/contracts/explain.ts';
import { NO_INTAKE, type Funnel, type Intake } from '../../core/explain/intake.ts';
import { mapPair, type Pair, type Ratio } from '../../core/explain/log-mean.ts';
import { orderRules } from '../../core/explain/rule-order.ts';
import { shareOfSource, splitChange } from '../../core/explain/split-change.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { readState } from '../write/state.ts';
import { allClauses, clause, inRange, resolveDayRange, type ReadContext } from './query.ts';

const MOST_SOURCES = 5;

interface Row {
  package_id: string;
  source_id: string;
  runs: number;
  funnel: Funnel;
  ingested: number;
  counts_only: Record<string, Funnel>;
  rejections: Record<string, number>;
}

const intakesSql = (where: string) => `
  WITH [candidate_count, canonical_count, business_pass_count, download_success_count, asset_write_count] AS counts
  SELECT
    package_id, source_id, sum(run_count) AS runs, sumForEach(counts) AS funnel, sum(ingested_count) AS ingested,
    sumForEachMapIf(map(canonical_gaps + 2 * business_pass_gaps + 4 * download_success_gaps, counts), is_counts_only)
      AS counts_only,
    sumMap(by_rule) AS rejections
  FROM run_total FINAL
  LEFT JOIN (
    SELECT report_id, sumMap(map(toString(rejected_rule_id), 1)) AS by_rule FROM candidate_fact FINAL
    WHERE ${where} AND rejected_stage_order = 3 AND rejected_rule_id != '' GROUP BY report_id
  ) AS rejected USING (report_id)
  WHERE ${where} AND run_count > 0
  GROUP BY GROUPING SETS ((package_id), (package_id, source_id))`;

const toIntake = (row: Row | undefined): Intake =>
  row
    ? {
        ...row,
        countsOnly: new Map(Object.entries(row.counts_only).map(([gaps, funnel]) => [Number(gaps), funnel])),
        rejections: new Map(Object.entries(row.rejections)),
      }
    : NO_INTAKE;

function comparisonOf(range: DayRange, { compare_from, compare_to }: ExplainQuery): DayRange {
  const days = countDays(range);
  const to = compare_to ?? (compare_from ? addDays(compare_from, days - 1) : addDays(range.from, -1));
  const comparison = { from: compare_from ?? addDays(to, 1 - days), to };
  requireForwardRange(comparison);
  return comparison;
}

export async function explainChange(context: ReadContext, query: ExplainQuery): Promise<Explanation> {
  const { db, clickhouse, clock } = context;
  const { package_id } = query;
  if (package_id) await requirePackage(db, package_id);
  const range = resolveDayRange(clock, query);
  const comparison = comparisonOf(range, query);
  const read = async (days: DayRange) => {
    const where = allClauses(inRange(days), package_id && clause('package_id = {package_id: String}', { package_id }));
    return groupBy(await clickhouse.query<Row>(intakesSql(where.text), where.parameters), (row) => row.package_id);
  };
  const rows = { before: await read(comparison), now: await read(range) };
  const packages = await db.query<Pick<ExplainPart, 'package_id' | 'package_name' | 'is_sample'>>(
    sql`SELECT package_id, name AS package_name, is_sample FROM strategy_package
    WHERE status != 'deleted' OR package_id = ${package_id ?? ''} ORDER BY package_id`,
  );
  const sources = await db.query<Pick<MovedSource, 'source_id' | 'source_type' | 'label'> & { package_id: string }>(
    sql`SELECT package_id, source_id, source_type, label FROM source`,
  );
  const intakesOf = (packageId: string, sourceId = '') =>
    mapPair(rows, (all) => toIntake(all.get(packageId)?.find((row) => row.source_id === sourceId)));

  const parts = packages.flatMap((item) => {
    const intakes = intakesOf(item.package_id);
    const rules = orderRules(intakes, new Map());
    return splitChange(intakes, rules).map((part) => {
      const shown = (pair: Pair<Ratio>) =>
        mapPair(pair, (ratio): Measured => (part.cause === 'runs' ? { ...ratio, out_of: null } : ratio));
      const moved = sources
        .filter((source) => source.package_id === item.package_id)
        .map((source) => ({
          ...source,
          ...shareOfSource(part, intakes, intakesOf(item.package_id, source.source_id), rules),
        }))
        .filter(({ change }) => change * part.change > 0)
        .sort((a, b) => Math.abs(b.change) - Math.abs(a.change))
        .slice(0, MOST_SOURCES)
        .map((source) => ({ ...source, ...shown(source), change: Math.round(source.change) }));
      return { ...item, ...part, ...shown(part), sources: moved };
    });
  });
  const total = (which: 'before' | 'now') => sumOf(packages, (item) => intakesOf(item.package_id)[which].ingested);
  return {
    ...range,
    compare: { ...comparison, until: null },
    is_rebuilding: (await readState(db)).rebuild !== null,
    ingested_count: total('now'),
    previous_ingested_count: total('before'),
    change: total('now') - total('before'),
    parts: parts.sort((a, b) => Math.abs(b.change) - Math.abs(a.change)),
    updated_at: (await readState(db)).folded_at,
  };
}

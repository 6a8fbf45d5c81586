import type { BreakdownQuery, FilterBreakdown, RuleBreakdown } from '../../../core/contracts/runs.ts';
import { rate } from '../../../core/report/funnel.ts';
import { groupBy } from '../../../core/group-by.ts';
import { sumOf } from '../../../core/sum.ts';
import { statement } from '../../../infra/sql-files.ts';
import { resolveDayRange } from '../day-range.ts';
import { addMeasures, lossesOf, NO_MEASURES, SUM_OF_MEASURES, toCounts, type Measures } from '../../model.ts';
import { keyOfRule, readRulesTried, type Rule, type TriedRule } from './rules-tried.ts';
import type { ReadContext } from '../subject.ts';
import { keysOfSet, narrow, selectRuns, type Scope } from './scope.ts';

const FIRST_REJECTIONS = statement('clickhouse', 'drill/first-rejections');

type Rejection = Rule & { reason_code: string; rejected_count: number };

const sumRejected = (rows: { rejected_count: number }[]) => sumOf(rows, (row) => row.rejected_count);

export async function readFilterBreakdown(
  context: ReadContext,
  scope: Scope,
  query: BreakdownQuery,
): Promise<FilterBreakdown> {
  const { clickhouse, clock } = context;
  const runs = await selectRuns(
    context,
    scope,
    'run_id' in scope ? {} : { ...query, ...resolveDayRange(clock, query) },
  );
  const groups = await clickhouse.query<Measures & { is_counts_only: boolean }>(
    `SELECT is_counts_only, ${SUM_OF_MEASURES} FROM (SELECT * FROM ${runs.sql}) GROUP BY is_counts_only`,
    { ...runs.parameters, ...runs.range },
  );
  const detailed = narrow(runs, 'NOT is_counts_only');
  const tried = await readRulesTried(clickhouse, detailed);
  const { sql, parameters } = keysOfSet(detailed);
  const rejections = groupBy(await clickhouse.query<Rejection>(`${sql}\n${FIRST_REJECTIONS}`, parameters), keyOfRule);

  const countsOnly = groups.find((group) => group.is_counts_only) ?? NO_MEASURES;
  const counts = toCounts(addMeasures(groups));
  const losses = lossesOf(counts);
  const shareOf = (part: number | null) => (part === null ? null : rate(part, counts.candidate_count));

  function toRule(rule: TriedRule): RuleBreakdown {
    const reasons = rejections.get(keyOfRule(rule)) ?? [];
    return {
      rule_id: rule.rule_id || null,
      rule_version: rule.rule_version || null,
      tried_count: rule.tried_count,
      rejected_count: sumRejected(reasons),
      share_of_fetched: shareOf(sumRejected(reasons)),
      reasons: reasons.map(({ reason_code, rejected_count }) => ({
        reason_code: reason_code || null,
        rejected_count,
        share_of_fetched: shareOf(rejected_count),
      })),
    };
  }

  const funnel = [
    ['canonicalized', 2, counts.canonical_count, losses.not_canonical],
    ['business_passed', 3, counts.business_pass_count, losses.rejected_by_rules],
    ['downloaded', 4, counts.download_success_count, losses.download_failed],
    ['asset_written', 5, counts.asset_write_count, losses.write_failed],
  ] as const;
  return {
    ...runs.range,
    ...counts,
    losses,
    detail: detailOf(counts.candidate_count, countsOnly.candidate_count),
    counts_only_run_count: countsOnly.run_count,
    counts_only_candidate_count: countsOnly.candidate_count,
    stages: funnel.map(([stage, order, passed_count, lost_count]) => {
      const rules = tried.filter((rule) => rule.stage_order === order).map(toRule);
      // A fold between the reads can add rejections that the totals above do not have yet.
      const not_detailed_count = lost_count === null ? null : Math.max(0, lost_count - sumRejected(rules));
      return { stage, passed_count, lost_count, share_of_fetched: shareOf(lost_count), not_detailed_count, rules };
    }),
  };
}

function detailOf(fetched: number, withoutDetail: number): FilterBreakdown['detail'] {
  if (withoutDetail === 0) return 'complete';
  return withoutDetail === fetched ? 'not_reported' : 'partial';
}

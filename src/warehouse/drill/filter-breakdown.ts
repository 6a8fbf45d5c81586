import type { FilterBreakdown, RuleBreakdown, RunFilters, StageBreakdown } from '../../core/contracts/runs.ts';
import { rate } from '../../core/funnel.ts';
import { STAGES, type Stage } from '../../core/vocabulary.ts';
import { onlyRow } from '../../storage/database.ts';
import { statement } from '../../storage/sql-files.ts';
import { resolveDayRange } from '../day-range.ts';
import { lossesOf, SUM_OF_MEASURES, toCounts, type Measures } from '../measures.ts';
import { resolveScope, selectRuns, type DrillContext, type Subject } from './scope.ts';

const COUNT_RULES = statement('clickhouse', 'drill/count-rules');

const FUNNEL = {
  canonicalized: { passed: 'canonical_count', lost: 'not_canonical' },
  business_passed: { passed: 'business_pass_count', lost: 'rejected_by_rules' },
  downloaded: { passed: 'download_success_count', lost: 'download_failed' },
  asset_written: { passed: 'asset_write_count', lost: 'write_failed' },
} as const;

type Sums = Measures & Pick<FilterBreakdown, 'counts_only_run_count' | 'counts_only_candidate_count'>;

interface RuleRow {
  stage: Stage;
  rule_id: string;
  rule_version: string;
  tried_count: number;
  rejected_count: number;
  reasons: [code: string, count: number][];
}

/** Over the last 7 days unless a range is given; for a run, over its own day. */
export async function readFilterBreakdown(
  context: DrillContext,
  subject: Subject,
  filters: RunFilters = {},
): Promise<FilterBreakdown> {
  const { clickhouse, clock } = context;
  const scope = await resolveScope(context, subject);
  const day = scope.run?.business_day;
  const range = day ? { from: day, to: day } : resolveDayRange(clock, filters);
  const { clauses, parameters } = selectRuns(scope, filters, range);
  const [totals, rules] = await Promise.all([
    clickhouse.query<Sums>(
      `SELECT ${SUM_OF_MEASURES}, countIf(is_counts_only) AS counts_only_run_count,
         sum(unlisted) AS counts_only_candidate_count
       FROM (SELECT *, is_counts_only * candidate_count AS unlisted ${clauses})`,
      parameters,
    ),
    clickhouse.query<RuleRow>(`WITH runs AS (SELECT business_day, started_at, report_id ${clauses})\n${COUNT_RULES}`, {
      ...parameters,
      stages: STAGES,
    }),
  ]);
  const sums = onlyRow(totals);
  const counts = toCounts(sums);
  const losses = lossesOf(counts);
  const fetched = counts.candidate_count;

  const stages = STAGES.map((stage): StageBreakdown => {
    const ofStage = rules.filter((rule) => rule.stage === stage);
    const lost = losses[FUNNEL[stage].lost];
    return {
      stage,
      passed_count: counts[FUNNEL[stage].passed],
      lost_count: lost,
      lost_share: lost === null ? null : rate(lost, fetched),
      not_reported_count: lost === null ? null : unexplainedPart(lost, ofStage),
      rules: ofStage.map((rule) => toRule(rule, fetched)),
    };
  });
  return {
    ...range,
    ...counts,
    not_ingested_count: fetched - counts.ingested_count,
    losses,
    rule_detail: ruleDetailOf(sums),
    counts_only_run_count: sums.counts_only_run_count,
    counts_only_candidate_count: sums.counts_only_candidate_count,
    rejected_count: rejectedBy(rules),
    not_reported_count: unexplainedPart(fetched - counts.asset_write_count - counts.download_pending_count, rules),
    stages,
  };
}

const rejectedBy = (rules: RuleRow[]) => rules.reduce((sum, rule) => sum + rule.rejected_count, 0);

// A fold that lands between the two reads can leave the rules one report ahead of the totals.
const unexplainedPart = (lost: number, rules: RuleRow[]) => Math.max(0, lost - rejectedBy(rules));

function ruleDetailOf({ candidate_count, counts_only_candidate_count }: Sums): FilterBreakdown['rule_detail'] {
  if (counts_only_candidate_count === 0) return 'complete';
  return counts_only_candidate_count < candidate_count ? 'partial' : 'not_reported';
}

const toRule = (rule: RuleRow, fetched: number): RuleBreakdown => ({
  rule_id: rule.rule_id || null,
  rule_version: rule.rule_version || null,
  tried_count: rule.tried_count,
  rejected_count: rule.rejected_count,
  rejected_share: rate(rule.rejected_count, fetched),
  reasons: rule.reasons.map(([code, count]) => ({ reason_code: code || null, count })),
});

// Why fetched videos were not ingested: by stage, by rule and by reason.
import { groupBy, sumOf } from '../../core/collections.ts';
import type { BreakdownQuery, FilterBreakdown, RuleBreakdown } from '../../core/contracts/runs.ts';
import { rate } from '../../core/report/funnel.ts';
import { STAGE_ORDER } from '../../core/report/stages.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { onlyRow } from '../../infra/postgres/database.ts';
import { COUNT_RULES, firstDayWithSteps } from '../maintenance/step-retention.ts';
import { addMeasures, lossesOf, NO_MEASURES, SUM_OF_MEASURES, toCounts, type Measures } from '../model.ts';
import { clause, resolveDayRange, type ReadContext } from './query.ts';
import { inRunSet, narrow, runSetOf, selectRuns, type RunSet, type Scope } from './run-sets.ts';

const firstRejections = (isOfRuns: string) => `
  SELECT
    rejected_stage_order AS stage_order, rejected_rule_id AS rule_id, rejected_rule_version AS rule_version,
    rejected_reason_code AS reason_code, count() AS rejected_count
  FROM candidate_fact FINAL
  WHERE ${isOfRuns} AND rejected_stage_order > 0
  GROUP BY stage_order, rule_id, rule_version, reason_code
  ORDER BY rejected_count DESC, reason_code`;

type Rejection = Rule & { reason_code: string; rejected_count: number };

const sumRejected = (rows: { rejected_count: number }[]) => sumOf(rows, (row) => row.rejected_count);

export async function readFilterBreakdown(
  context: ReadContext,
  scope: Scope,
  query: BreakdownQuery,
): Promise<FilterBreakdown> {
  const { clickhouse, clock } = context;
  const runs = await runSetOf(context, scope, 'run_id' in scope ? {} : { ...query, ...resolveDayRange(clock, query) });
  const totals = selectRuns('*', runs);
  const groups = await clickhouse.query<Measures & { is_counts_only: boolean }>(
    `SELECT is_counts_only, ${SUM_OF_MEASURES} FROM (${totals.text}) GROUP BY is_counts_only`,
    totals.parameters,
  );
  const detailed = narrow(runs, clause('NOT is_counts_only'));
  const tried = await readRulesTried(clickhouse, detailed);
  const { text, parameters } = inRunSet(detailed);
  const rejections = groupBy(await clickhouse.query<Rejection>(firstRejections(text), parameters), keyOfRule);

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
    ['canonicalized', counts.canonical_count, losses.not_canonical],
    ['business_passed', counts.business_pass_count, losses.rejected_by_rules],
    ['downloaded', counts.download_success_count, losses.download_failed],
    ['asset_written', counts.asset_write_count, losses.write_failed],
  ] as const;
  return {
    ...runs.range,
    ...counts,
    losses,
    detail: detailOf(counts.candidate_count, countsOnly.candidate_count),
    counts_only_run_count: countsOnly.run_count,
    counts_only_candidate_count: countsOnly.candidate_count,
    stages: funnel.map(([stage, passed_count, lost_count]) => {
      const rules = tried.filter((rule) => rule.stage_order === STAGE_ORDER[stage]).map(toRule);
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

interface Rule {
  stage_order: number;
  rule_id: string;
  rule_version: string;
}
type TriedRule = Rule & { tried_count: number };
type Tally = TriedRule & { step_count: number; step_number_sum: number };

const keyOfRule = (rule: Rule): string => JSON.stringify([rule.stage_order, rule.rule_id, rule.rule_version]);

const tallyFromSteps = (isOfRuns: string) => `
  SELECT
    stage_order, rule_id, rule_version, uniqExact(report_id, position) AS tried_count, count() AS step_count,
    sum(step_number) AS step_number_sum
  FROM (
    -- Cheaper than FINAL, which merges the whole granules that these few rows lie in.
    SELECT DISTINCT report_id, position, step_number, stage_order, rule_id, rule_version
    FROM step_fact
    WHERE ${isOfRuns}
  )
  GROUP BY stage_order, rule_id, rule_version`;

// For days whose steps have expired. A report of such a day that has just arrived is not trimmed yet.
const tallyFromReports = (reports: string) => `
  SELECT
    kept.1.1 AS stage_order, kept.1.2 AS rule_id, kept.1.3 AS rule_version,
    sum(kept.2) AS tried_count, sum(kept.3) AS step_count, sum(kept.4) AS step_number_sum
  FROM (
    SELECT if(is_trimmed, kept_rules, (\n${COUNT_RULES})) AS rules
    FROM report WHERE (run_id, report_id) IN (${reports}) LIMIT 1 BY report_id
  )
  ARRAY JOIN rules AS kept
  GROUP BY ALL`;

/** In processing order: by stage, and then by the mean number of a rule's steps. */
async function readRulesTried(clickhouse: ClickHouse, runs: RunSet): Promise<TriedRule[]> {
  const first_day = await firstDayWithSteps(clickhouse);
  const hasExpired = first_day !== null && runs.range.from < first_day;
  const recent = inRunSet(narrow(runs, hasExpired && clause('business_day >= {first_day: Date}', { first_day })));
  const tallies = await clickhouse.query<Tally>(tallyFromSteps(recent.text), recent.parameters);
  if (hasExpired) {
    const old = selectRuns(
      'run_id, report_id',
      narrow(runs, clause('business_day < {first_day: Date}', { first_day })),
    );
    tallies.push(...(await clickhouse.query<Tally>(tallyFromReports(old.text), old.parameters)));
  }
  return [...groupBy(tallies, keyOfRule)]
    .map(([key, ofRule]) => {
      const sum = (name: Exclude<keyof Tally, keyof Rule>) => sumOf(ofRule, (row) => row[name]);
      const { stage_order, rule_id, rule_version } = onlyRow(ofRule);
      const meanStep = sum('step_number_sum') / sum('step_count');
      return { key, meanStep, stage_order, rule_id, rule_version, tried_count: sum('tried_count') };
    })
    .sort((a, b) => a.stage_order - b.stage_order || a.meanStep - b.meanStep || (a.key < b.key ? -1 : 1));
}

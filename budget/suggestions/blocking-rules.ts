// A rule that lets nearly nothing through in a whole package. Pausing sources would not mend that, so it has no action.
import { BUSINESS_RULE_IDS } from '../../core/business-rules/vocabulary.ts';
import { sumOf } from '../../core/collections.ts';
import type { BlockingRule } from '../../core/contracts/suggestions.ts';
import { STAGE_ORDER } from '../../core/report/stages.ts';
import { statement } from '../../infra/sql-files.ts';
import type { ReadContext } from '../../warehouse/read/query.ts';
import { FEWEST_RUNS, findRulesChange, REJECTED, type Evidence } from './evidence.ts';

const PACKAGE_REJECTIONS = statement('clickhouse', 'budget/package-rejections');

type Rejections = Omit<BlockingRule, 'reached_count' | 'set_by'> & { passed_count: number };

/** A crawler's own rules are taken to come last, all at once. */
function turnOf(ruleId: string): number {
  const turn = BUSINESS_RULE_IDS.findIndex((id) => id === ruleId);
  return turn === -1 ? BUSINESS_RULE_IDS.length : turn;
}

export async function findBlockingRules(
  { db, clickhouse }: ReadContext,
  packageId: string,
  { range, underRulesInForce }: Evidence,
): Promise<BlockingRule[]> {
  const rules = await clickhouse.query<Rejections>(PACKAGE_REJECTIONS, {
    package: packageId,
    ...range,
    ...underRulesInForce,
    fewest_runs: FEWEST_RUNS,
    percent: REJECTED.percent,
    rules_stage: STAGE_ORDER.business_passed,
  });

  const blocking: BlockingRule[] = [];
  for (const { passed_count, ...rule } of rules.sort((a, b) => b.rejected_count - a.rejected_count)) {
    // A candidate stops at the first rule that rejects it, so a later rule never sees all that were listed.
    const fromHereOn = rules.filter(({ rule_id }) => turnOf(rule_id) >= turnOf(rule.rule_id));
    const reached_count = passed_count + sumOf(fromHereOn, ({ rejected_count }) => rejected_count);
    const isBlocking =
      rule.rule_id !== '' &&
      reached_count >= REJECTED.fewestCandidates &&
      100 * rule.rejected_count >= REJECTED.percent * reached_count;
    if (isBlocking)
      blocking.push({ ...rule, reached_count, set_by: await findRulesChange(db, packageId, rule.rule_id) });
  }
  return blocking;
}

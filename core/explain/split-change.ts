// One package's intake as a product: runs × candidates a run × the pass rate of each stage and rule.
import { groupBy, sumOf } from '../collections.ts';
import { CAUSES, type Cause } from '../contracts/explain.ts';
import {
  funnelWith,
  GAP_SETS,
  judgedInDetail,
  measure,
  passRate,
  rejectedBy,
  rulePassRate,
  stretchesWith,
  type Intake,
} from './intake.ts';
import { attribute, hasMoved, mapPair, roundToTotal, type Factor, type Pair, type Ratio } from './log-mean.ts';

interface Name {
  cause: Cause;
  rule_id: string | null;
}

export interface Part extends Name, Pair<Ratio> {
  change: number;
}

function intakeAsFactor(intakes: Pair<Intake>, rules: string[]): Factor<Name> {
  const both = (ratioOf: (intake: Intake) => Ratio) => mapPair(intakes, ratioOf);
  const ratio = (count: (intake: Intake) => number, whole: (intake: Intake) => number) =>
    both((intake) => ({ count: count(intake), out_of: whole(intake) }));
  const named = (cause: Cause, rate: Pair<Ratio>, rule_id: string | null = null) => ({
    ...rate,
    name: { cause, rule_id },
  });
  const measured = (cause: Cause) =>
    named(
      cause,
      both((intake) => measure(intake, rules, cause, null)),
    );
  const fetched = (intake: Intake) => intake.funnel[0];
  const written = (intake: Intake) => intake.funnel[4];

  // Losses that name no rule come before the named rules. All those of counts-only runs are such.
  function byRule(stage: Pair<Ratio>): Factor<Name> {
    const entered = (intake: Intake) => funnelWith(intake, 0)[1];
    const passed = (intake: Intake) => judgedInDetail(intake).count;
    const reachedNamed = (intake: Intake) => passed(intake) + rejectedBy(intake, rules);
    const passedUnjudged = (intake: Intake) => funnelWith(intake, 0)[2] - passed(intake);
    const rateOf = (rule: string) => both((intake) => rulePassRate(intake, rules, rule));
    const product = [
      named('rule', ratio(reachedNamed, entered)),
      ...rules.map((rule) => named('rule', rateOf(rule), rule)),
    ];
    return { ...stage, sum: [{ ...ratio(passed, entered), product }, named('rule', ratio(passedUnjudged, entered))] };
  }

  // Runs that reported other stages have funnels of their own. A shift between them is of no known stage.
  function byStage(gaps: number): Factor<Name> {
    const share = ratio((intake) => funnelWith(intake, gaps)[0], fetched);
    const stages = stretchesWith(gaps).map((stretch) => {
      const rate = both((intake) => passRate(funnelWith(intake, gaps), stretch));
      return stretch.cause === 'rule' && gaps === 0 ? byRule(rate) : named(stretch.cause, rate);
    });
    return {
      ...ratio((intake) => funnelWith(intake, gaps)[4], fetched),
      product: [named('not_reported', share), ...stages],
    };
  }

  return {
    ...both((intake) => ({ count: intake.ingested, out_of: 1 })),
    product: [
      measured('runs'),
      measured('fetched'),
      { ...ratio(written, fetched), sum: GAP_SETS.map(byStage) },
      measured('already_in_package'),
    ],
  };
}

/** Parts that add up to the change in ingested videos, in the funnel's order. None is 0. */
export function splitChange(intakes: Pair<Intake>, rules: string[]): Part[] {
  const measuredBy = ({ cause, rule_id }: Name) => mapPair(intakes, (intake) => measure(intake, rules, cause, rule_id));
  const amounts = attribute(intakeAsFactor(intakes, rules))
    .filter(([, amount]) => amount !== 0)
    // A rate can move within each kind of run and yet not over all of them. Then the mix of runs is what moved.
    .map(([name, amount]) => ({ amount, ...(hasMoved(measuredBy(name)) ? name : NOT_REPORTED) }));
  const total = (some: typeof amounts) => sumOf(some, ({ amount }) => amount);

  // Stages are rounded before their rules, so that the rules of a stage that did not move add up to 0.
  const ofCause = (cause: Cause) => amounts.filter((amount) => amount.cause === cause);
  const stageChanges = roundToTotal(CAUSES.map(ofCause).map(total), intakes.now.ingested - intakes.before.ingested);
  return CAUSES.flatMap((cause, stage) => {
    const byRule = groupBy(ofCause(cause), (amount) => amount.rule_id);
    const changes = roundToTotal([...byRule.values()].map(total), stageChanges[stage] ?? 0);
    return [...byRule.keys()]
      .map((rule_id, index) => ({ cause, rule_id, change: changes[index] ?? 0, ...measuredBy({ cause, rule_id }) }))
      .filter((part) => part.change !== 0);
  });
}

const NOT_REPORTED: Name = { cause: 'not_reported', rule_id: null };

/**
 * One source's share of a part of its package. It goes by how many more of its candidates passed than would have at
 * the package's earlier rate, so a good source that stopped has a share of a rate that fell. The shares add up to the part.
 */
export function shareOfSource(part: Part, ofPackage: Pair<Intake>, ofSource: Pair<Intake>, rules: string[]) {
  const measured = mapPair(ofSource, (intake) => measure(intake, rules, part.cause, part.rule_id));
  const gain = ({ before, now }: Pair<Intake>) => now.ingested - before.ingested;
  const earlierRate = part.before.count / part.before.out_of;
  const excess = ({ before, now }: Pair<Ratio>) =>
    now.count - before.count - earlierRate * (now.out_of - before.out_of);

  // Where no rate can be compared, as in a package that began or stopped, the videos themselves say who moved.
  const hasNoRate = ofPackage.before.runs === 0 || ofPackage.now.runs === 0 || !hasMoved(part);
  const [own, all] = hasNoRate ? [gain(ofSource), gain(ofPackage)] : [excess(measured), excess(part)];
  return { ...measured, change: all === 0 ? 0 : (part.change * own) / all };
}

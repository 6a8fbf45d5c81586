// One package's intake as a product: runs × candidates a run × the pass rate of each stage and rule.
import { groupBy, sumOf } from '../collections.ts';
import { CAUSES, type Cause } from '../contracts/explain.ts';
import {
  countedFunnel,
  detailedFunnel,
  ingestedInDetail,
  measure,
  passRate,
  reaching,
  stretchesWith,
  type Funnel,
  type Intake,
} from './intake.ts';
import { attribute, directionOf, mapPair, roundToTotal, type Factor, type Pair, type Ratio } from './log-mean.ts';

interface Name {
  cause: Cause;
  rule_id: string | null;
}

const NOT_REPORTED: Name = { cause: 'not_reported', rule_id: null };

export interface Part extends Name, Pair<Ratio> {
  change: number;
}

type Count = (intake: Intake) => number;

function intakeAsFactor(intakes: Pair<Intake>, rules: string[]): Factor<Name> {
  const ratio = (count: Count, whole: Count) =>
    mapPair(intakes, (intake) => ({ count: count(intake), out_of: whole(intake) }));
  const named = (cause: Cause, rate: Pair<Ratio>) => ({ ...rate, name: { cause, rule_id: null } });
  const measured = (cause: Cause, rule_id: string | null = null) => ({
    ...mapPair(intakes, (intake) => measure(intake, rules, cause, rule_id)),
    name: { cause, rule_id },
  });
  const ingested: Count = (intake) => intake.ingested;
  const fetched: Count = (intake) => intake.funnel[0];

  // Each kind of run has a funnel of its own. A shift of candidates from one kind to another is of no known stage.
  function stagesOf(funnelOf: (intake: Intake) => Funnel, gaps: number) {
    const share = ratio((intake) => funnelOf(intake)[0], fetched);
    const stages = stretchesWith(gaps).map((stretch) => {
      const rate = mapPair(intakes, (intake) => passRate(funnelOf(intake), stretch));
      return named(stretch.cause, rate);
    });
    return [named('not_reported', share), ...stages];
  }

  // Losses that name no rule come before the named rules.
  const unnamed = ratio(
    (intake) => reaching(intake, rules),
    (intake) => detailedFunnel(intake)[1],
  );
  const byRule = [named('rule', unnamed), ...rules.map((rule) => measured('rule', rule))];
  const detailed = {
    ...ratio(ingestedInDetail, fetched),
    product: [
      ...stagesOf(detailedFunnel, 0).flatMap<Factor<Name>>((stage) => (stage.name.cause === 'rule' ? byRule : stage)),
      measured('already_in_package'),
    ],
  };
  const countsOnly = [...new Set([...intakes.before.countsOnly.keys(), ...intakes.now.countsOnly.keys()])]
    .sort()
    .map((gaps) => ({
      ...ratio((intake) => countedFunnel(intake, gaps)[4], fetched),
      product: stagesOf((intake) => countedFunnel(intake, gaps), gaps),
    }));

  return {
    ...ratio(ingested, () => 1),
    product: [measured('runs'), measured('fetched'), { ...ratio(ingested, fetched), sum: [detailed, ...countsOnly] }],
  };
}

/** Parts that add up to the change in ingested videos, in the funnel's order. None is 0. */
export function splitChange(intakes: Pair<Intake>, rules: string[]): Part[] {
  const measuredBy = ({ cause, rule_id }: Name) => mapPair(intakes, (intake) => measure(intake, rules, cause, rule_id));
  const total = (some: { amount: number }[]) => sumOf(some, ({ amount }) => amount);
  const attributed = attribute(intakeAsFactor(intakes, rules)).map(([name, amount]) => ({ ...name, amount }));
  const amounts = [...groupBy(attributed, (name) => JSON.stringify([name.cause, name.rule_id])).values()].flatMap(
    // A rate can move one way within each kind of run, and not so over all of them. Then what moved is their mix.
    (same) => same.map((one) => (directionOf(measuredBy(one)) * total(same) > 0 ? one : { ...one, ...NOT_REPORTED })),
  );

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
  const hasNoRate = ofPackage.before.runs === 0 || ofPackage.now.runs === 0 || directionOf(part) === 0;
  const [own, all] = hasNoRate ? [gain(ofSource), gain(ofPackage)] : [excess(measured), excess(part)];
  return { ...measured, change: all === 0 ? 0 : (part.change * own) / all };
}

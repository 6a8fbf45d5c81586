// The order in which a package's rules are judged, which turns counts of first rejections into pass rates.
import { groupBy } from '../collections.ts';
import { rejectedBy, rulePassRate, type Intake } from './intake.ts';
import { directionOf, mapPair, type Pair, type Ratio } from './log-mean.ts';

/** Rule ids are a crawler's free text. Those that rejected least beyond this many count as unnamed. */
const MOST_RULES = 50;

function movementOf(rate: Pair<Ratio>): number {
  if (directionOf(rate) === 0) return 0;
  const { before, now } = mapPair(rate, ({ count, out_of }) => Math.log(count / out_of));
  return Math.abs(now - before);
}

/**
 * Orders rules whose steps do not tell their order, as when a crawler reports only the step that rejects. It keeps
 * taking the rule that would have moved least as the first or the last of them. So if one rule's change can account
 * for all the counts, no other rule has moved.
 */
function leastMovingOrder(intakes: Pair<Intake>, rules: string[], later: string[]): string[] {
  if (rules.length < 2) return rules;
  const choices = rules.flatMap((rule) => {
    const others = rules.filter((other) => other !== rule);
    return [true, false].map((isFirst) => {
      const rate = mapPair(intakes, (intake) => rulePassRate(intake, rule, isFirst ? [...others, ...later] : later));
      return { rule, others, isFirst, movement: movementOf(rate) };
    });
  });
  const { rule, others, isFirst } = choices.reduce((best, next) => (next.movement < best.movement ? next : best));
  return isFirst
    ? [rule, ...leastMovingOrder(intakes, others, later)]
    : [...leastMovingOrder(intakes, others, [rule, ...later]), rule];
}

/** `places` has the most rules that a run judged before each rule, where its steps tell. */
export function orderRules(intakes: Pair<Intake>, places: Map<string, number>): string[] {
  const rejected = (rule: string) => rejectedBy(intakes.before, [rule]) + rejectedBy(intakes.now, [rule]);
  const placeOf = (rule: string) => places.get(rule) ?? 0;
  const lastFirst = [...new Set([...intakes.before.rejections.keys(), ...intakes.now.rejections.keys()])]
    .sort((a, b) => rejected(b) - rejected(a) || (a < b ? -1 : 1))
    .slice(0, MOST_RULES)
    .sort((a, b) => placeOf(b) - placeOf(a));
  return [...groupBy(lastFirst, placeOf).values()].reduce<string[]>(
    (later, tied) => [...leastMovingOrder(intakes, tied, later), ...later],
    [],
  );
}

// What Explain knows of a set of runs, and the pass rates that follow from it.
import { sumOf } from '../collections.ts';
import type { Cause } from '../contracts/explain.ts';
import type { Ratio } from './log-mean.ts';

/** How many candidates were fetched, canonicalized, passed by the rules, downloaded and written. */
export type Funnel = [fetched: number, canonical: number, passed: number, downloaded: number, written: number];

/** The sums over some runs: those of a package or a source, in one range. */
export interface Intake {
  runs: number;
  /** A stage that a run did not report adds 0. */
  funnel: Funnel;
  ingested: number;
  /** The part of `funnel` from counts-only runs, by the stages left out: 1 canonicalized + 2 rules + 4 download. */
  countsOnly: Map<number, Funnel>;
  /** For each named rule, the candidates that it was the first to reject. */
  rejections: Map<string, number>;
}

const EMPTY: Funnel = [0, 0, 0, 0, 0];
export const NO_INTAKE: Intake = { runs: 0, funnel: EMPTY, ingested: 0, countsOnly: new Map(), rejections: new Map() };

/** Every set of stages that a run can leave out. */
export const GAP_SETS = [0, 1, 2, 3, 4, 5, 6, 7];

/** The runs that left out just these stages. With none left out, that is the detailed runs too. */
export function funnelWith({ funnel, countsOnly }: Intake, gaps: number): Funnel {
  if (gaps !== 0) return countsOnly.get(gaps) ?? EMPTY;
  const others = [...countsOnly].filter(([otherGaps]) => otherGaps !== 0);
  return funnel.map((count, stage) => count - sumOf(others, ([, other]) => other[stage] ?? 0)) as Funnel;
}

/** A stretch of the funnel, between two of its counts. */
export interface Stretch {
  cause: Cause;
  from: number;
  to: number;
}

const STAGES = ['canonicalized', 'rule', 'download', 'write'] as const;

/** A count that was left out hides both the stage that ends at it and the one that starts from it. */
export function stretchesWith(gaps: number): Stretch[] {
  const isKnown = (count: number) => count === 0 || (gaps & (1 << (count - 1))) === 0;
  const stretches: Stretch[] = [];
  for (const [from, stage] of STAGES.entries()) {
    const cause = isKnown(from) && isKnown(from + 1) ? stage : 'not_reported';
    const last = stretches.at(-1);
    if (last?.cause === cause) last.to++;
    else stretches.push({ cause, from, to: from + 1 });
  }
  return stretches;
}

export const passRate = (funnel: Funnel, { from, to }: Omit<Stretch, 'cause'>): Ratio => ({
  count: funnel[to] ?? 0,
  out_of: funnel[from] ?? 0,
});

/** The rules stage of the detailed runs alone, which are the only ones that name rules. */
export function judgedInDetail(intake: Intake): Ratio {
  const [, canonical, passed] = funnelWith(intake, 0);
  const [, countedCanonical, countedPassed] = intake.countsOnly.get(0) ?? EMPTY;
  return { count: passed - countedPassed, out_of: canonical - countedCanonical };
}

export const rejectedBy = (intake: Intake, rules: string[]): number =>
  sumOf(rules, (rule) => intake.rejections.get(rule) ?? 0);

/** A rule is entered by all that passed the stage, and all that it or a later rule rejected. */
export function rulePassRate(intake: Intake, rules: string[], rule: string): Ratio {
  const count = judgedInDetail(intake).count + rejectedBy(intake, rules.slice(rules.indexOf(rule) + 1));
  return { count, out_of: count + rejectedBy(intake, [rule]) };
}

/** What a cause measured, over the runs that reported it. `rules` are in the order in which they are judged. */
export function measure(intake: Intake, rules: string[], cause: Cause, rule: string | null): Ratio {
  const { runs, funnel, ingested } = intake;
  if (cause === 'runs') return { count: runs, out_of: 1 };
  if (cause === 'fetched') return { count: funnel[0], out_of: runs };
  if (cause === 'already_in_package') return { count: ingested, out_of: funnel[4] };
  if (rule !== null) return rulePassRate(intake, rules, rule);
  const rates = GAP_SETS.flatMap((gaps) =>
    stretchesWith(gaps)
      .filter((stretch) => stretch.cause === cause)
      .map((stretch) => passRate(funnelWith(intake, gaps), stretch)),
  );
  const passed = sumOf(rates, (rate) => rate.count) + (cause === 'rule' ? rejectedBy(intake, rules) : 0);
  return { count: passed, out_of: sumOf(rates, (rate) => rate.out_of) };
}

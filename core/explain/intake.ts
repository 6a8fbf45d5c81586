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

/** The counts-only runs that left out just these stages. */
export const countedFunnel = ({ countsOnly }: Intake, gaps: number): Funnel => countsOnly.get(gaps) ?? EMPTY;

/** The runs that listed their candidates. Only they name rules, and only their videos are told from repeats. */
export const detailedFunnel = ({ funnel, countsOnly }: Intake): Funnel =>
  funnel.map((count, stage) => count - sumOf([...countsOnly.values()], (counted) => counted[stage] ?? 0)) as Funnel;

/** Every write of a counts-only run is ingested. */
export const ingestedInDetail = (intake: Intake): number =>
  intake.ingested - (intake.funnel[4] - detailedFunnel(intake)[4]);

/** A stretch of the funnel, between two of its counts. */
interface Stretch {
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

export const passRate = (funnel: Funnel, { from, to }: Stretch): Ratio => ({
  count: funnel[to] ?? 0,
  out_of: funnel[from] ?? 0,
});

export const rejectedBy = (intake: Intake, rules: string[]): number =>
  sumOf(rules, (rule) => intake.rejections.get(rule) ?? 0);

/** The candidates that got as far as these rules, which are the last ones: they passed all, or one of these rejected them. */
export const reaching = (intake: Intake, lastRules: string[]): number =>
  detailedFunnel(intake)[2] + rejectedBy(intake, lastRules);

export function rulePassRate(intake: Intake, rule: string, laterRules: string[]): Ratio {
  const count = reaching(intake, laterRules);
  return { count, out_of: count + rejectedBy(intake, [rule]) };
}

/** What a cause measured, over the runs that reported it. `rules` are in the order in which they are judged. */
export function measure(intake: Intake, rules: string[], cause: Cause, rule: string | null): Ratio {
  const { runs, funnel, countsOnly } = intake;
  if (cause === 'runs') return { count: runs, out_of: 1 };
  if (cause === 'fetched') return { count: funnel[0], out_of: runs };
  if (cause === 'already_in_package') return { count: ingestedInDetail(intake), out_of: detailedFunnel(intake)[4] };
  if (rule !== null) return rulePassRate(intake, rule, rules.slice(rules.indexOf(rule) + 1));
  const rates = [[0, detailedFunnel(intake)] as const, ...countsOnly].flatMap(([gaps, ofKind]) =>
    stretchesWith(gaps)
      .filter((stretch) => stretch.cause === cause)
      .map((stretch) => passRate(ofKind, stretch)),
  );
  const passed = sumOf(rates, (rate) => rate.count) + (cause === 'rule' ? rejectedBy(intake, rules) : 0);
  return { count: passed, out_of: sumOf(rates, (rate) => rate.out_of) };
}

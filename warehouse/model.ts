// Turns the sums of the measures that core/figures.ts declares into the figures that the API answers.
import { sum, sumOf } from '../core/collections.ts';
import type { Counts, DayCounts, Losses, RecentFigures } from '../core/contracts/figures.ts';
import {
  fieldsOf,
  hasGaps,
  MEASURE,
  MEASURE_NAMES,
  SEALED_MEASURES,
  SHOWN_MEASURES,
  type ExploreMeasure,
} from '../core/figures.ts';
import { rate } from '../core/report/funnel.ts';

/** The columns that `run_total` and all rollups share. They add up over any set of rows. */
export const MEASURES = [...MEASURE_NAMES, ...MEASURE_NAMES.filter(hasGaps).map((name) => MEASURE[name].gaps)];
export type Measures = Record<(typeof MEASURES)[number], number>;

export const NO_MEASURES: Measures = fieldsOf(MEASURES, () => 0);

export const addMeasures = (rows: Measures[]): Measures =>
  fieldsOf(MEASURES, (name) => sumOf(rows, (row) => row[name]));

export const sumColumn = (name: string): string => `sum(${name}) AS ${name}`;

/** The select list behind every figure, so that no two can disagree. */
export const SUM_OF_MEASURES = MEASURES.map(sumColumn).join(', ');

/** The sums that a figure is made from. */
export function columnsOf(name: ExploreMeasure): readonly (keyof Measures)[] {
  if (name === 'ingest_rate') return INTAKE;
  return hasGaps(name) ? [name, MEASURE[name].gaps] : [name];
}

function figureOf(sums: Measures, name: ExploreMeasure): number | null {
  if (name === 'ingest_rate') return rate(sums.ingested_count, sums.candidate_count);
  return hasGaps(name) && sums[MEASURE[name].gaps] > 0 ? null : sums[name];
}

/** `figureOf` for the engine to sort by, over the sums whose names start with `prefix`. */
export function figureSql(name: ExploreMeasure, prefix = ''): string {
  if (name === 'ingest_rate') return `(${prefix}ingested_count / nullIf(${prefix}candidate_count, 0))`;
  return hasGaps(name) ? `if(${prefix}${MEASURE[name].gaps} > 0, NULL, ${prefix}${name})` : `${prefix}${name}`;
}

export const toFigures = <Name extends ExploreMeasure>(sums: Measures, names: readonly Name[]) =>
  fieldsOf(names, (name) => figureOf(sums, name));

export const toDayCounts = (sums: Measures) => toFigures(sums, [...SEALED_MEASURES, 'ingest_rate']) as DayCounts;
export const toCounts = (sums: Measures) => toFigures(sums, [...SHOWN_MEASURES, 'ingest_rate']) as Counts;

export function lossesOf(counts: Counts): Losses {
  const drop = (from: number | null, to: number | null) => (from === null || to === null ? null : from - to);
  const known = {
    not_canonical: drop(counts.candidate_count, counts.canonical_count),
    rejected_by_rules: drop(counts.canonical_count, counts.business_pass_count),
    download_pending: counts.download_pending_count,
    download_failed: drop(
      drop(counts.business_pass_count, counts.download_success_count),
      counts.download_pending_count,
    ),
    write_failed: drop(counts.download_success_count, counts.asset_write_count),
    already_in_package: counts.asset_write_count - counts.ingested_count,
  };
  const explained = Object.values(known).reduce<number>((sum, loss) => sum + (loss ?? 0), 0);
  return { ...known, unexplained: counts.candidate_count - counts.ingested_count - explained };
}

/** The measures that lists and charts show. */
export const INTAKE = ['candidate_count', 'ingested_count'] as const;
type Intake = (typeof INTAKE)[number];

/** One value a period for each of those measures, oldest first. */
export type Series = Record<Intake, number[]>;

/** A period without a row has zeros. */
export function toSeries<By extends string>(
  by: By,
  periods: string[],
  rows: (Record<Intake, number> & Record<NoInfer<By>, string>)[] = [],
): Series {
  const rowOf = new Map<string, Record<Intake, number>>(rows.map((row) => [row[by], row]));
  return fieldsOf(INTAKE, (measure) => periods.map((period) => rowOf.get(period)?.[measure] ?? 0));
}

/** From a series of the last 7 days. */
export function toRecentFigures({ candidate_count, ingested_count }: Series): RecentFigures {
  return {
    candidate_count_7d: sum(candidate_count),
    ingested_count_7d: sum(ingested_count),
    ingest_rate_7d: rate(sum(ingested_count), sum(candidate_count)),
    ingested_count_yesterday: ingested_count.at(-2) ?? 0,
  };
}

export const figuresOfWeek = (week: Series) => ({
  ...toRecentFigures(week),
  ingested_count_today: week.ingested_count.at(-1) ?? 0,
});

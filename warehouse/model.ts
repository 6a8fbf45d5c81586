import type { Counts, DayCounts, Losses } from '../core/contracts/figures.ts';
import { rate } from '../core/report/funnel.ts';
import { sumOf } from '../core/sum.ts';

export const MEASURES = [
  'run_count',
  'failed_run_count',
  'candidate_count',
  'canonical_count',
  'business_pass_count',
  'download_success_count',
  'asset_write_count',
  'ingested_count',
  'download_pending_count',
  'undeduplicated_count',
  'library_count',
  'canonical_gaps',
  'business_pass_gaps',
  'download_success_gaps',
] as const;

/** The columns that run totals and all rollups share. They add up over any set of rows. */
export type Measures = Record<(typeof MEASURES)[number], number>;

export const NO_MEASURES = Object.fromEntries(MEASURES.map((name) => [name, 0])) as Measures;

/** The select list behind every figure, so that no two can disagree. */
export const SUM_OF_MEASURES = MEASURES.map((name) => `sum(${name}) AS ${name}`).join(', ');

export function toDayCounts(sums: Measures): DayCounts {
  return {
    candidate_count: sums.candidate_count,
    canonical_count: sums.canonical_gaps > 0 ? null : sums.canonical_count,
    business_pass_count: sums.business_pass_gaps > 0 ? null : sums.business_pass_count,
    download_success_count: sums.download_success_gaps > 0 ? null : sums.download_success_count,
    asset_write_count: sums.asset_write_count,
    ingested_count: sums.ingested_count,
    ingest_rate: rate(sums.ingested_count, sums.candidate_count),
  };
}

export function toCounts(sums: Measures): Counts {
  const { download_pending_count, undeduplicated_count, run_count } = sums;
  return { ...toDayCounts(sums), download_pending_count, undeduplicated_count, run_count };
}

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

export const addMeasures = (rows: Measures[]): Measures =>
  Object.fromEntries(MEASURES.map((name) => [name, sumOf(rows, (row) => row[name])])) as Measures;

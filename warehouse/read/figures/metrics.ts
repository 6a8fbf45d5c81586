import type { Contribution, DayRangeQuery, FiguresQuery, Metrics } from '../../../core/contracts/figures.ts';
import type { SourceType } from '../../../core/vocabulary.ts';
import { resolveDayRange } from '../day-range.ts';
import { lossesOf, NO_MEASURES, toCounts } from '../../model.ts';
import { readState } from '../../write/state.ts';
import { sumRollup } from '../sum-rollup.ts';
import type { ReadContext, Subject } from '../subject.ts';
import { scopeOf } from './scope.ts';

export async function readMetrics(context: ReadContext, subject: Subject, query: FiguresQuery): Promise<Metrics> {
  const { where } = await scopeOf(context.db, subject, query);
  const range = resolveDayRange(context.clock, query);
  const { folded_at } = await readState(context.db);
  const [sums = NO_MEASURES] = await sumRollup(context.clickhouse, { range, where });
  const counts = toCounts(sums);
  return {
    ...range,
    ...counts,
    not_ingested_count: counts.candidate_count - counts.ingested_count,
    losses: lossesOf(counts),
    updated_at: folded_at,
  };
}

/** What a package's Queries and its accounts brought in. The two add up to its metrics. */
export async function readContribution(
  { db, clickhouse, clock }: ReadContext,
  package_id: string,
  query: DayRangeQuery,
): Promise<Contribution> {
  const { where } = await scopeOf(db, { package_id }, {});
  const range = resolveDayRange(clock, query);
  const sums = await sumRollup(clickhouse, { range, where, by: ['source_type'] });
  const sizes = await db.query<{ source_type: SourceType; size: number }>(
    'SELECT source_type, count(*) AS size FROM source WHERE package_id = $1 AND deleted_at IS NULL GROUP BY source_type',
    [package_id],
  );
  const of = (type: SourceType) => ({
    ...toCounts(sums.find((row) => row.source_type === type) ?? NO_MEASURES),
    source_count: sizes.find((row) => row.source_type === type)?.size ?? 0,
  });
  return { ...range, query: of('query'), account: of('account') };
}

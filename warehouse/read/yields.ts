// The filter by yield. The warehouse turns it into ids, which the catalog then applies with its own filters.
import type { Admitted } from '../../catalog/sources/match-sources.ts';
import type { YieldFilter } from '../../core/contracts/lists.ts';
import { allClauses, resolveDayRange, type ReadContext } from './query.ts';
import { matching, selectSums, type Filters } from './rollups.ts';

export interface Yielding {
  /** Left out when the filter says nothing of yield. */
  admitted?: Admitted;
  /** Under a maximum: those that are within it, but had not run yet when the days began. */
  tooNew?: Admitted;
}

export async function selectByYield(
  { clickhouse, clock }: ReadContext,
  by: 'package_id' | 'source_id',
  { min_ingested_count: min = 0, max_ingested_count: max, yield_days, include_new }: YieldFilter,
  filters: Filters,
): Promise<Yielding> {
  if (min === 0 && max === undefined) return {};
  const range = resolveDayRange(clock, {}, yield_days);
  const sums = selectSums({ measures: ['ingested_count'], dimensions: [by], filters, range });
  // A package's age is that of its runs in any category.
  const where = matching({ ...filters, category_l1: undefined });
  const [found] = await clickhouse.query<Record<'proven' | 'recent' | 'others', string[]>>(
    `WITH ingested_count BETWEEN {min: UInt64} AND {max: UInt64} AS fits
    SELECT groupArrayIf(${by}, fits AND is_old) AS proven, groupArrayIf(${by}, fits AND NOT is_old) AS recent,
      groupArrayIf(${by}, NOT fits) AS others
    FROM (
      SELECT ${by}, toDate(assumeNotNull(min(first_run_at))) <= {first_day: Date} AS is_old
      FROM rollup_source FINAL WHERE run_count > 0 AND ${where.text} GROUP BY ${by}
    ) AS ran
    LEFT JOIN (${sums.text}) AS sums USING (${by})`,
    { ...allClauses(sums, where).parameters, min, max: max ?? Number.MAX_SAFE_INTEGER, first_day: range.from },
  );
  const { proven = [], recent = [], others = [] } = found ?? {};
  // The warehouse has no row for those that never ran, and they fit unless there is a minimum.
  const fitting = min > 0 ? { only: proven.concat(recent) } : { except: others };
  if (max === undefined) return { admitted: fitting };
  return {
    admitted: include_new ? fitting : { only: proven },
    tooNew: min > 0 ? { only: recent } : { except: proven.concat(others) },
  };
}

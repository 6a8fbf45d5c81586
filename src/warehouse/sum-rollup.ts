import type { DayRange } from '../core/business-day.ts';
import type { ClickHouse } from '../storage/clickhouse.ts';
import { SUM_OF_MEASURES, type Measures } from './measures.ts';

const DIMENSIONS = ['business_day', 'package_id', 'source_type', 'platform', 'source_id'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

export interface RollupQuery<By extends Dimension> {
  range: DayRange;
  /** Allowed values; a dimension that is left out is not narrowed. */
  where?: Partial<Record<Dimension, string[]>>;
  by?: By[];
}

/** The one way that pages read figures: sums over the smallest rollup that has the dimensions asked for. */
export function sumRollup<By extends Dimension = never>(
  clickhouse: ClickHouse,
  { range, where = {}, by = [] }: RollupQuery<By>,
): Promise<(Measures & Record<By, string>)[]> {
  const narrowed = DIMENSIONS.filter((dimension) => where[dimension] !== undefined);
  const table = [...narrowed, ...by].includes('source_id') ? 'rollup_source_daily' : 'rollup_daily';
  const conditions = narrowed.map((dimension) => `AND ${dimension} IN {${dimension}: Array(String)}`);
  return clickhouse.query(
    `SELECT ${[...by, SUM_OF_MEASURES].join(', ')}
     FROM ${table} FINAL
     WHERE business_day BETWEEN {from: Date} AND {to: Date} ${conditions.join(' ')}
     ${by.length > 0 ? `GROUP BY ${by.join(', ')}` : ''}`,
    { ...range, ...where },
  );
}

import { z } from 'zod';
import { wordsOf } from '../sql-tokens.ts';
import { sqlRequestSchema } from './sql.ts';

export const SQL_EXPORT_FORMATS = ['parquet', 'arrow', 'csv', 'ndjson'] as const;
export type SqlExportFormat = (typeof SQL_EXPORT_FORMATS)[number];

export const sqlExportSchema = sqlRequestSchema
  .pick({ query: true, parameters: true })
  .extend({ format: z.enum(SQL_EXPORT_FORMATS).default('parquet') });
export type SqlExportRequest = z.infer<typeof sqlExportSchema>;

/** An export has no place for the row of WITH TOTALS. */
export function hasTotals(query: string): boolean {
  const words = wordsOf(query.toUpperCase());
  // `WITH totals AS (…)` names a subquery.
  return words.some((word, index) => word === 'TOTALS' && words[index - 1] === 'WITH' && words[index + 1] !== 'AS');
}

import type { SqlParameters } from '$core/contracts/sql';
import type { Result } from '$lib/sql/result';

export interface Answer {
  /** The query as it was run. */
  request: { query: string; parameters: SqlParameters };
  arrow: Blob;
  result: Result;
  seconds: number;
}

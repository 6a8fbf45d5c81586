// What every read of the warehouse is made of: its subject, its range of days and its conditions.
import { sourceNotFound, type SourceKey } from '../../catalog/sources/read-sources.ts';
import {
  addDays,
  businessDayOf,
  countDays,
  requireForwardRange,
  weekEnding,
  type DayRange,
} from '../../core/calendar.ts';
import type { Clock } from '../../core/clock.ts';
import type { DayRangeQuery } from '../../core/contracts/figures.ts';
import { AppError } from '../../core/errors.ts';
import type { QueryParameters } from '../../infra/clickhouse/clickhouse.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';

export type ReadContext = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;

/** Whose figures or runs: a package's, or one source's. */
export type Subject = { package_id: string } | SourceKey;

/** A deleted source is found, because its history stays in its package's figures. */
export async function packageOfSource(db: Queryable, key: SourceKey): Promise<string> {
  const [source] = await db.query<{ package_id: string }>(
    sql`SELECT package_id FROM source WHERE source_id = ${key.source_id} AND source_type = ${key.source_type}`,
  );
  if (!source) throw sourceNotFound(key);
  return source.package_id;
}

/** Fills in the defaults: `to` is today, and the range has `defaultDays`. */
export function resolveDayRange(clock: Clock, query: DayRangeQuery, defaultDays = 7): DayRange {
  const to = query.to ?? businessDayOf(clock.now());
  const range = { from: query.from ?? addDays(to, 1 - defaultDays), to };
  requireForwardRange(range);
  return range;
}

/** `when` starts the message, and says what brings the limit on. */
export function requireAtMostDays(range: DayRange, max: number, when: string): void {
  requireForwardRange(range);
  const days = countDays(range);
  if (days <= max) return;
  const message = `${when}, a range has at most ${max} days, and ${range.from} to ${range.to} has ${days}.`;
  throw new AppError('invalid', 'RANGE_TOO_WIDE', message, { max, days }, [{ code: 'TOO_MANY_DAYS', values: { max } }]);
}

export const lastSevenDays = ({ clock }: Pick<ReadContext, 'clock'>) => weekEnding(businessDayOf(clock.now()));

/** A piece of a ClickHouse statement, with the values of its `{name: Type}` parameters. */
export interface Clause {
  text: string;
  parameters: QueryParameters;
}

export const clause = (text: string, parameters: QueryParameters = {}): Clause => ({ text, parameters });

/** The conditions that apply, as in `allClauses(status && clause(…), …)`. They share one set of parameter names. */
export function allClauses(...conditions: (Clause | false | '' | null | undefined)[]): Clause {
  const given = conditions.flatMap((condition) => condition || []);
  return clause(
    given.map(({ text }) => `(${text})`).join(' AND ') || 'true',
    Object.fromEntries(given.flatMap(({ parameters }) => Object.entries(parameters))),
  );
}

export const inRange = ({ from, to }: DayRange): Clause =>
  clause('business_day BETWEEN {from: Date} AND {to: Date}', { from, to });

// What saved queries say in a digest or an alert. Each takes the way of any analyst's statement.
import type { DayRange } from '../../core/calendar.ts';
import type { SqlResult } from '../../core/contracts/sql.ts';
import type {
  QueryFailure,
  QueryRule,
  QueryTable,
  Reading,
  ShownQuery,
  SubscribedQuery,
} from '../../core/contracts/subscriptions.ts';
import { AppError, messageOf } from '../../core/errors.ts';
import { may, type Actor } from '../../core/roles.ts';
import { rangeEndsOf } from '../../core/sql-range.ts';
import { parseType } from '../../core/sql-types.ts';
import { TABLE_LIMITS } from '../../core/subscribed-queries.ts';
import { StoreDownError } from '../../infra/outage.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { runAnalystQuery, type Context } from '../analyst/run-query.ts';
import { findAnySavedQuery } from '../analyst/saved-queries.ts';

const MAX_MESSAGE_CHARACTERS = 500;

/** For whom, and over which days, the queries of one message run. */
export interface Asking {
  owner: Actor;
  range: DayRange;
  /** A preview has none. */
  subscription_id: string | undefined;
  /** What was last known of them. */
  known: SubscribedQuery[];
  leavesInbox: boolean;
  isAbandoned: () => boolean;
}

type Result = SqlResult & Pick<QueryTable, 'days'>;
type Outcome = SubscribedQuery & { result: Result | null };

const cut = (text: string, most: number) => (text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text);

const isNumber = (type: string) => /^(U?Int\d|B?Float|Decimal)/.test(parseType(type).name);

/** No fault of the query's, so the subscription stays due. */
const isPassing = (error: unknown) =>
  error instanceof StoreDownError ||
  (error instanceof AppError && ['rate_limited', 'unavailable'].includes(error.kind));

const daysTakenBy = (query: string, range: DayRange): QueryTable['days'] =>
  Object.fromEntries(rangeEndsOf(query).map((end) => [end, range[end]]));

async function run(context: Context, asking: Asking, saved_query_id: string): Promise<Outcome> {
  const { owner, range, subscription_id, known, leavesInbox, isAbandoned } = asking;
  const lastName = known.find((query) => query.saved_query_id === saved_query_id)?.name ?? saved_query_id;
  const failed = (failure: QueryFailure, name = lastName) => ({ saved_query_id, name, failure, result: null });
  if (!may(owner.role, 'sql')) return failed({ reason: 'not_allowed' });

  const saved = await findAnySavedQuery(context.db, owner, saved_query_id);
  if (!saved?.is_open) return failed({ reason: saved ? 'not_shared' : 'deleted' });

  // Its author could otherwise rewrite it to read the audit log, and find the rows in a chat.
  const actor: Actor = leavesInbox && saved.owner_key !== owner.userId ? { ...owner, role: 'analyst' } : owner;
  const days = daysTakenBy(saved.query, range);
  const request = { query: saved.query, parameters: { ...saved.parameters, ...days }, saved_query_id, subscription_id };
  try {
    const result = await runAnalystQuery(context, actor, request, isAbandoned);
    return { saved_query_id, name: saved.name, failure: null, result: { ...result, days } };
  } catch (error) {
    if (isPassing(error)) throw error;
    const fault = error instanceof AppError ? error.faults?.[0] : undefined;
    // The refusal speaks of the analyst's role, which is not this owner's.
    if (fault?.code === 'SQL_FORBIDDEN_VIEW' && may(owner.role, 'audit'))
      return failed({ reason: 'not_own' }, saved.name);
    const message = cut(messageOf(error), MAX_MESSAGE_CHARACTERS);
    return failed({ reason: 'failed', message, ...(fault && { fault }) }, saved.name);
  }
}

/** The first rows and columns, as text. The column at `kept` is among them, wherever it stands. */
function tableOf({ columns, rows, truncated, days }: Result, kept = 0): QueryTable {
  const others = Math.min(TABLE_LIMITS.columns, columns.length) - (kept < TABLE_LIMITS.columns ? 0 : 1);
  const shown = <Item>(items: Item[]) => items.filter((_, index) => index < others || index === kept);
  const textOf = (value: unknown) =>
    cut(typeof value === 'string' ? value : JSON.stringify(value), TABLE_LIMITS.cellCharacters);
  const first = rows.slice(0, TABLE_LIMITS.rows).map((row) => shown(row).map((v) => (v === null ? null : textOf(v))));
  const fits = (count: number) => Buffer.byteLength(first.slice(0, count).flat().join('')) <= TABLE_LIMITS.bytes;
  return {
    columns: shown(columns).map(({ name, type }) => ({ name: textOf(name), is_number: isNumber(type) })),
    rows: first.filter((_, index) => fits(index + 1)),
    row_count: rows.length,
    column_count: columns.length,
    days,
    is_truncated: truncated,
  };
}

/** One after another, so that a digest takes a single place among the running queries. */
export async function showQueries(context: Context, asking: Asking, ids: string[]): Promise<ShownQuery[]> {
  const shown = [];
  for (const id of ids) {
    const { result, ...query } = await run(context, asking, id);
    shown.push({ ...query, table: result && tableOf(result) });
  }
  return shown;
}

type Judged = Pick<Reading, 'value'> & { isMet: boolean; table: QueryTable };

function judge(rule: QueryRule, result: Result): Judged | QueryFailure {
  const { columns, rows, truncated } = result;
  if (rule.type === 'query_rows') return { isMet: rows.length > 0, value: rows.length, table: tableOf(result) };

  const index = columns.findIndex(({ name }) => name === rule.column);
  const column = columns[index];
  if (!column) return { reason: 'no_column' };
  if (!isNumber(column.type)) return { reason: 'not_a_number' };
  const numberIn = (row: unknown[]) => Number(row[index] ?? NaN);
  const isPast = (value: number, limit: number) => (rule.type === 'query_above' ? value > limit : value < limit);
  const passing = rows.filter((row) => isPast(numberIn(row), rule.threshold));
  const isMet = passing.length > 0;
  if (truncated && !isMet) return { reason: 'too_many_rows' };
  const value = rows
    .map(numberIn)
    .filter(Number.isFinite)
    .reduce<number | null>((most, next) => (most === null || isPast(next, most) ? next : most), null);
  return { isMet, value, table: tableOf(isMet ? { ...result, rows: passing } : result, index) };
}

/** There is no reading when the query has a failure. */
export async function watchQuery(
  context: Context,
  asking: Asking,
  rule: QueryRule,
): Promise<{ query: ShownQuery; reading: Reading | null }> {
  const { result, ...query } = await run(context, asking, rule.saved_query_id);
  const judged = result && judge(rule, result);
  if (!judged || 'reason' in judged)
    return { query: { ...query, failure: judged ?? query.failure, table: null }, reading: null };
  const { isMet, value, table } = judged;
  return { query: { ...query, table }, reading: { verdict: isMet ? 'met' : 'not_met', value, usual: null } };
}

/** Every view holds the samples, and there is no telling whether a statement left them out. */
export const hasSamples = async (db: Queryable): Promise<boolean> =>
  (await db.query(sql`SELECT FROM strategy_package WHERE is_sample LIMIT 1`)).length > 0;

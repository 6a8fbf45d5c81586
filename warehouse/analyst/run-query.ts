// The one way that an analyst's statement takes: admission, parameters, the guard, limits and the audit log.
import PQueue from 'p-queue';
import type { SqlParameters, SqlResult } from '../../core/contracts/sql.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import type { ClickHouse, RestrictedLimits, RestrictedRequest } from '../../infra/clickhouse/clickhouse.ts';
import { runAsBackground } from '../../infra/postgres/locks.ts';
import type { Stores } from '../../infra/stores.ts';
import { refreshMirrorsBriefly } from '../write/mirror.ts';
import { beginAudit } from './audit-query.ts';
import { bindParameters } from './bind-parameters.ts';
import { engineErrorType, explained, isThrown, resultTooLarge } from './engine-errors.ts';
import { guardSelect } from './guard.ts';
import { publicError } from './public-errors.ts';
import { readerOf } from './results.ts';
import { requireWholeAudit } from './whole-audit.ts';

export type Context = Pick<Stores, 'db' | 'clickhouse' | 'clock' | 'logger'>;

/** Any other field of the object, such as the board that asks, goes into the audit log with these. */
export interface AnalystQuery {
  query: string;
  parameters?: SqlParameters | undefined;
}

export interface CompactResult {
  meta: SqlResult['columns'];
  data: unknown[][];
  totals?: unknown[];
}

const WATCH_MS = 500;
const TOO_MUCH_TO_PRINT = 'The printed rows pass the limit';

const admitted = new WeakMap<ClickHouse, PQueue>();

/** Runs an analyst's statement, and audits it whatever comes of it. It is stopped once `isAbandoned`. */
export function runAnalystQuery<Request extends AnalystQuery>(
  context: Context,
  actor: Actor,
  request: Request,
  isAbandoned: () => boolean,
): Promise<SqlResult> {
  const limits = context.clickhouse.restrictedLimits;
  async function select(statement: string): Promise<SqlResult> {
    const bytes = await queryWhileWanted(context, withinLimits(statement, limits), 'JSONCompact', isAbandoned);
    const { meta: columns, data, totals } = JSON.parse(bytes.toString()) as CompactResult;
    const readers = columns.map(({ type }) => readerOf(type));
    const readRow = (row: unknown[]) => readers.map((read, column) => read(row[column]));
    return {
      columns,
      rows: data.slice(0, limits.resultRows).map(readRow),
      ...(totals && { totals: readRow(totals) }),
      truncated: data.length > limits.resultRows,
    };
  }
  return runAudited(context, actor, request, isAbandoned, select, ({ rows, truncated }) => ({
    row_count: rows.length,
    truncated,
  }));
}

export async function runAudited<Result>(
  context: Context,
  actor: Actor,
  request: AnalystQuery,
  isAbandoned: () => boolean,
  answer: (statement: string) => Promise<Result>,
  countsOf: (result: Result) => object,
  limits = context.clickhouse.restrictedLimits,
): Promise<Result> {
  const { clickhouse } = context;
  const audit = beginAudit(context, actor, request);
  const work = async () => answer(await prepareStatement(context, actor, request, isAbandoned, limits.seconds));
  const result = await admit(clickhouse, work).catch(async (cause: unknown) => {
    const error = await publicError(clickhouse, actor, explained(cause, limits));
    await audit.failed(error);
    throw error;
  });
  await audit.succeeded(countsOf(result));
  return result;
}

/** The statement that may run. The values are in it before the guard reads it, so no parameter gets around the guard. */
export async function prepareStatement(
  context: Context,
  actor: Actor,
  request: AnalystQuery,
  isAbandoned: () => boolean,
  seconds = context.clickhouse.restrictedLimits.seconds,
): Promise<string> {
  const { clickhouse } = context;
  const { statement, readsAudit } = await guardSelect(
    clickhouse,
    await bindParameters(clickhouse, request.query, request.parameters),
    actor,
    (sql) => queryWhileWanted(context, sql, 'JSONCompact', isAbandoned, { seconds }),
  );
  await runAsBackground(() => refreshMirrorsBriefly(context));
  if (readsAudit) await runAsBackground(() => requireWholeAudit(context, isAbandoned, seconds));
  return statement;
}

/** Refuses at the limit. The queue only counts: a query that is admitted waits for its connection, not here. */
async function admit<Result>(clickhouse: ClickHouse, work: () => Promise<Result>): Promise<Result> {
  const queue = admitted.get(clickhouse) ?? new PQueue();
  admitted.set(clickhouse, queue);
  if (queue.pending < clickhouse.restrictedLimits.queries) return queue.add(work);
  throw new AppError(
    'rate_limited',
    'SQL_BUSY',
    `${queue.pending} queries are already running or waiting. Try again soon.`,
  );
}

/** Closing the connection does not stop a query, so it is killed: repeatedly, since it may not have started yet. */
export async function queryWhileWanted(
  { clickhouse, logger }: Context,
  sql: string,
  format: string,
  isAbandoned: () => boolean,
  request?: RestrictedRequest,
): Promise<Buffer> {
  const label = `/* ${newId('sql')} */`;
  const watch = setInterval(() => {
    if (!isAbandoned()) return;
    clickhouse.command('KILL QUERY WHERE startsWith(query, {label: String}) ASYNC', { label }).catch((err: unknown) => {
      if (engineErrorType(err) !== 'ACCESS_DENIED') return;
      clearInterval(watch);
      logger.warn({ err }, 'A query whose client has left cannot be stopped, so it runs until its time limit');
    });
  }, WATCH_MS);
  try {
    return await clickhouse.queryRestricted(`${label} ${sql}`, format, request);
  } catch (error) {
    throw isThrown(error, TOO_MUCH_TO_PRINT) ? resultTooLarge(clickhouse.restrictedLimits.resultBytes) : error;
  } finally {
    clearInterval(watch);
  }
}

/**
 * The engine's own limit counts bytes in memory, where a constant or a repeated text is one value, and the embedded
 * engine prints a whole answer before it hands over any. So the statement itself stops once its rows would print too long.
 */
export const withinLimits = (
  sql: string,
  { resultRows, resultBytes }: RestrictedLimits,
  rowFormat = 'JSONCompactEachRow',
) => `
  SELECT * FROM (SELECT * FROM (${sql}) LIMIT ${resultRows + 1})
  QUALIFY NOT throwIf(
    sum(length(formatRow('${rowFormat}', *))) OVER (ROWS UNBOUNDED PRECEDING) > ${resultBytes},
    '${TOO_MUCH_TO_PRINT}')`;

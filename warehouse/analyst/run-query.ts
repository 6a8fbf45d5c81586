// The one way that an analyst's statement takes: admission, parameters, the guard, limits and the audit log.
import type { ClickHouseSummary } from '@clickhouse/client';
import PQueue from 'p-queue';
import type { SqlParameters, SqlResult } from '../../core/contracts/sql.ts';
import { AppError, messageOf } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { may, type Actor } from '../../core/roles.ts';
import type { ClickHouse, RestrictedLimits, RestrictedRequest } from '../../infra/clickhouse/clickhouse.ts';
import { toNativeBlocks } from '../../infra/clickhouse/native-blocks.ts';
import { runAsBackground } from '../../infra/postgres/locks.ts';
import type { Stores } from '../../infra/stores.ts';
import { refreshAuditMirror, refreshMirrorsBriefly } from '../write/mirror.ts';
import { beginAudit } from './audit-query.ts';
import { bindParameters } from './bind-parameters.ts';
import { engineErrorType, explained, resultTooLarge, tooManyRows } from './engine-errors.ts';
import { guardSelect } from './guard.ts';
import { publicError } from './public-errors.ts';
import { readerOf } from './results.ts';

export type Context = Pick<Stores, 'db' | 'clickhouse' | 'clock' | 'logger'>;

/** Any other field of the object, such as the board that asks, goes into the audit log with these. */
export interface AnalystQuery {
  query: string;
  parameters?: SqlParameters | undefined;
}

interface CompactResult {
  meta: SqlResult['columns'];
  data: unknown[][];
  totals?: unknown[];
}

const WATCH_MS = 500;
const TOO_MUCH_TO_PRINT = 'The printed rows pass the limit';
const TOO_MANY_ROWS = 'The number of rows passes the limit';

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
  return run(context, actor, request, select, ({ rows, truncated }) => ({ row_count: rows.length, truncated }));
}

/** What a client of ClickHouse may ask for besides a format. */
export interface Printing extends Pick<RestrictedRequest, 'settings' | 'seconds'> {
  /** More are refused. Counts only if it is below the usual limit. */
  mostRows?: number | undefined;
  limit?: number | undefined;
  offset?: number | undefined;
  nativeRevision?: number | undefined;
}

export interface Printed {
  bytes: Buffer;
  summary?: ClickHouseSummary;
}

const NAMES_IN_EACH_ROW = /^(JSON(Strings)?(EachRow(WithProgress)?)?|JSONObjectEachRow|JSONLines|NDJSON|TSKV)$/;

/** The same, answered in one of the engine's formats. Those cannot say that rows are missing, so too many are refused. */
export function printAnalystQuery<Request extends AnalystQuery & { format: string }>(
  context: Context,
  actor: Actor,
  request: Request,
  isAbandoned: () => boolean,
  { settings, seconds = Infinity, mostRows = Infinity, limit, offset = 0, nativeRevision }: Printing = {},
): Promise<Printed> {
  const { format } = request;
  const usual = context.clickhouse.restrictedLimits;
  const limits = {
    ...usual,
    seconds: Math.min(seconds, usual.seconds),
    resultRows: Math.min(mostRows, usual.resultRows),
  };

  async function print(statement: string): Promise<Printed> {
    if (!/^\w+$/.test(format)) throw new AppError('invalid', 'SQL_ERROR', `Unknown format ${format}`);
    const rows =
      limit || offset ? `SELECT * FROM (${statement}) ${limit ? `LIMIT ${limit}` : ''} OFFSET ${offset}` : statement;
    const whole = `${withinLimits(rows, limits, NAMES_IN_EACH_ROW.test(format) ? 'JSONEachRow' : undefined)}
      AND NOT throwIf(count() OVER (ROWS UNBOUNDED PRECEDING) > ${limits.resultRows}, '${TOO_MANY_ROWS}')`;
    let summary: ClickHouseSummary | undefined;
    const ask = (sql: string, format: string) =>
      queryWhileWanted(context, sql, format, isAbandoned, {
        settings,
        seconds,
        onSummary: (told) => (summary ??= told),
      });

    const revision = format === 'Native' ? nativeRevision : undefined;
    let bytes = await ask(whole, revision ? 'Buffers' : format).catch((error: unknown) => {
      throw isThrown(error, TOO_MANY_ROWS) ? tooManyRows(limits.resultRows) : error;
    });
    if (revision && bytes.length > 0) {
      const { meta } = JSON.parse(String(await ask(`SELECT * FROM (${rows}) LIMIT 0`, 'JSONCompact'))) as CompactResult;
      bytes = toNativeBlocks(bytes, meta, revision);
    }
    return { bytes, summary };
  }
  return run(context, actor, request, print, ({ bytes }) => ({ size_bytes: bytes.length }), limits);
}

async function run<Result>(
  context: Context,
  actor: Actor,
  request: AnalystQuery,
  answer: (statement: string) => Promise<Result>,
  countsOf: (result: Result) => object,
  limits = context.clickhouse.restrictedLimits,
): Promise<Result> {
  const { clickhouse } = context;
  const audit = beginAudit(context, actor, request);
  const result = await admit(clickhouse, async () => answer(await prepareStatement(context, actor, request))).catch(
    async (cause: unknown) => {
      const error = await publicError(clickhouse, actor, explained(cause, limits));
      await audit.failed(error);
      throw error;
    },
  );
  await audit.succeeded(countsOf(result));
  return result;
}

/** The statement that may run. The values are in it before the guard reads it, so no parameter gets around the guard. */
export async function prepareStatement(context: Context, actor: Actor, request: AnalystQuery): Promise<string> {
  const { clickhouse } = context;
  const statement = await guardSelect(
    clickhouse,
    await bindParameters(clickhouse, request.query, request.parameters),
    actor,
  );
  await runAsBackground(() => refreshMirrorsBriefly(context));
  // To the end, however long it takes: a part of the audit log would pass for all of it.
  if (may(actor.role, 'audit') && statement.includes('operation_audit'))
    await runAsBackground(() => refreshAuditMirror(context));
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
async function queryWhileWanted(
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
const withinLimits = (sql: string, { resultRows, resultBytes }: RestrictedLimits, rowFormat = 'JSONCompactEachRow') => `
  SELECT * FROM (SELECT * FROM (${sql}) LIMIT ${resultRows + 1})
  QUALIFY NOT throwIf(
    sum(length(formatRow('${rowFormat}', *))) OVER (ROWS UNBOUNDED PRECEDING) > ${resultBytes},
    '${TOO_MUCH_TO_PRINT}')`;

// The rest of the message quotes the statement, which has both sentences.
const isThrown = (error: unknown, sentence: string) =>
  engineErrorType(error) === 'FUNCTION_THROW_IF_VALUE_IS_NON_ZERO' && messageOf(error).includes(`${sentence}: `);

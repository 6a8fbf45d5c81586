import PQueue from 'p-queue';
import type { SqlRequest, SqlResult } from '../../core/contracts/sql.ts';
import { AppError, messageOf } from '../../core/errors.ts';
import type { Fault } from '../../core/faults.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import { toStorableText } from '../../core/text.ts';
import type { ClickHouse, RestrictedLimits } from '../../infra/clickhouse/clickhouse.ts';
import { runAsBackground } from '../../infra/postgres/locks.ts';
import type { Stores } from '../../infra/stores.ts';
import { recordAudit } from '../../people/audit.ts';
import { refreshMirrorsBriefly } from '../write/mirror.ts';
import { guardSelect } from './guard.ts';
import { readerOf } from './results.ts';

type Context = Pick<Stores, 'db' | 'clickhouse' | 'clock' | 'logger'>;

interface CompactResult {
  meta: SqlResult['columns'];
  data: unknown[][];
  totals?: unknown[];
}

const WATCH_MS = 500;
const TOO_MUCH_TO_PRINT = 'The printed rows pass the limit';
const OUTCOME_BY_CODE: Record<string, string> = {
  SQL_REFUSED: 'refused',
  SQL_BUSY: 'busy',
  SQL_LIMIT_EXCEEDED: 'stopped',
  SQL_CANCELLED: 'stopped',
};

const admitted = new WeakMap<ClickHouse, PQueue>();

// The engine can quote a NUL that the query computed, and Postgres refuses one.
const storable = (_: string, value: unknown) => (typeof value === 'string' ? toStorableText(value) : value);

/** Runs an analyst's statement, and audits it whatever comes of it. It is stopped once `isAbandoned`. */
export async function runAnalystQuery(
  context: Context,
  actor: Actor,
  request: SqlRequest,
  isAbandoned: () => boolean,
): Promise<SqlResult> {
  const { db, clock, clickhouse } = context;
  const at = clock.now();
  const audit = (outcome: object) => {
    const record = { ...request, ...outcome, duration_ms: clock.now().getTime() - at.getTime() };
    const after_value: unknown = JSON.parse(JSON.stringify(record, storable));
    const scope = { actor: actor.name, at, package_id: null };
    return runAsBackground(() =>
      db.transaction((tx) => recordAudit(tx, scope, [{ action: 'sql.query', after_value }])),
    );
  };

  const result = await admit(clickhouse, () => select(context, request.query, isAbandoned)).catch(
    async (cause: unknown) => {
      const error = explained(cause, clickhouse.restrictedLimits);
      const outcome = (error instanceof AppError && OUTCOME_BY_CODE[error.code]) || 'failed';
      const fault = error instanceof AppError ? error.faults?.[0] : undefined;
      await audit({ outcome, message: messageOf(error), fault });
      throw error;
    },
  );
  await audit({ outcome: 'succeeded', row_count: result.rows.length, truncated: result.truncated });
  return result;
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
  isAbandoned: () => boolean,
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
    return await clickhouse.queryRestricted(`${label} ${sql}`, 'JSONCompact');
  } finally {
    clearInterval(watch);
  }
}

/**
 * The engine's own limit counts bytes in memory, where a constant or a repeated text is one value, and the embedded
 * engine prints a whole answer before it hands over any. So the statement itself stops once its rows would print too long.
 */
const withinLimits = (sql: string, { resultRows, resultBytes }: RestrictedLimits) => `
  SELECT * FROM (SELECT * FROM (${sql}) LIMIT ${resultRows + 1})
  QUALIFY NOT throwIf(
    sum(length(formatRow('JSONCompactEachRow', *))) OVER (ROWS UNBOUNDED PRECEDING) > ${resultBytes},
    '${TOO_MUCH_TO_PRINT}')`;

const isTooMuchToPrint = (error: unknown) =>
  engineErrorType(error) === 'FUNCTION_THROW_IF_VALUE_IS_NON_ZERO' && messageOf(error).includes(TOO_MUCH_TO_PRINT);

async function select(context: Context, sql: string, isAbandoned: () => boolean): Promise<SqlResult> {
  const { clickhouse } = context;
  const { resultRows, resultBytes } = clickhouse.restrictedLimits;
  const guarded = await guardSelect(clickhouse, sql);
  await runAsBackground(() => refreshMirrorsBriefly(context));
  const limited = withinLimits(guarded, clickhouse.restrictedLimits);
  const bytes = await queryWhileWanted(context, limited, isAbandoned).catch((error: unknown) => {
    throw isTooMuchToPrint(error) ? resultTooLarge(resultBytes) : error;
  });

  const { meta: columns, data, totals } = JSON.parse(bytes.toString()) as CompactResult;
  const readers = columns.map(({ type }) => readerOf(type));
  const readRow = (row: unknown[]) => readers.map((read, column) => read(row[column]));
  return {
    columns,
    rows: data.slice(0, resultRows).map(readRow),
    ...(totals && { totals: readRow(totals) }),
    truncated: data.length > resultRows,
  };
}

const MEBIBYTE = 1024 ** 2;

/** The engine's commonest complaints: by its type of error, the fault and where its sentence has the name at fault. */
const COMPLAINTS: [type: RegExp, code: string, name?: RegExp][] = [
  [/^SYNTAX_ERROR$/, 'SQL_ENDS_EARLY', /failed at position \d+ \((end of query)\)/],
  [/^SYNTAX_ERROR$/, 'SQL_WIDE_PUNCTUATION', /failed at position \d+ \(([，。；：（）＝＜＞＊、])/],
  [/^SYNTAX_ERROR$/, 'SQL_SYNTAX_NEAR', /failed at position \d+ \((.{1,40}?)\)[ :]/s],
  [/^SYNTAX_ERROR$/, 'SQL_SYNTAX'],
  [/^UNKNOWN_IDENTIFIER$/, 'SQL_UNKNOWN_COLUMN', /[Ii]dentifier [`'](.+?)[`']/],
  [/^UNKNOWN_(AGGREGATE_)?FUNCTION$/, 'SQL_UNKNOWN_FUNCTION', /with name [`'](.+?)[`']/],
  [/^UNKNOWN_TABLE$/, 'SQL_UNKNOWN_VIEW', /identifier [`'](.+?)[`']/],
  [/^AMBIGUOUS_(IDENTIFIER|COLUMN_NAME)$/, 'SQL_AMBIGUOUS'],
  [/^NOT_AN_AGGREGATE$/, 'SQL_NOT_GROUPED'],
  [/^ILLEGAL_AGGREGATION$/, 'SQL_MISPLACED_AGGREGATE'],
  [/^(NUMBER_OF_ARGUMENTS_DOESNT_MATCH|TOO_(FEW|MANY)_ARGUMENTS_FOR_FUNCTION)$/, 'SQL_ARGUMENT_COUNT'],
  [/^(ILLEGAL_TYPE_OF_|NO_COMMON_TYPE|TYPE_MISMATCH|CANNOT_CONVERT_TYPE|CANNOT_PARSE_)/, 'SQL_TYPES'],
  [/^ILLEGAL_DIVISION$/, 'SQL_DIVISION_BY_ZERO'],
];

function faultsOfComplaint(type: string, message: string): Fault[] | undefined {
  // The client takes the first capitals in brackets for the type, and in a syntax error they can be the query's.
  if (/^Syntax error.* position \d+$/.test(message)) return [{ code: 'SQL_SYNTAX_NEAR', values: { name: type } }];
  const [, code, pattern] =
    COMPLAINTS.find(([types, , name]) => types.test(type) && (name?.test(message) ?? true)) ?? [];
  const name = pattern?.exec(message)?.[1];
  return code ? [{ code, values: name ? { name } : undefined }] : undefined;
}

const overLimit = (code: string, limit: number, what: string) =>
  new AppError('invalid', 'SQL_LIMIT_EXCEEDED', `${what} Narrow it, or read a daily view.`, undefined, [
    { code, values: { limit } },
  ]);

const resultTooLarge = (bytes: number): AppError =>
  overLimit('SQL_RESULT_LIMIT', bytes / MEBIBYTE, `The result is over ${bytes / MEBIBYTE} MB.`);

// `instanceof` cannot be used: the embedded engine throws another copy of the client's error class, or a plain error.
function engineErrorType(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  if ('type' in error && typeof error.type === 'string') return error.type;
  return /Code: \d+\..*\(([A-Z_]{6,})\)/s.exec(error.message)?.[1];
}

/** The engine's error as one for the analyst. Any other error stays as it is. */
function explained(error: unknown, { seconds, memoryBytes, resultBytes }: RestrictedLimits): unknown {
  const type = engineErrorType(error);
  switch (type) {
    case undefined:
      return error;
    case 'TIMEOUT_EXCEEDED':
    case 'TOO_SLOW':
      return overLimit('SQL_TIME_LIMIT', seconds, `The query was stopped at the time limit of ${seconds} s.`);
    case 'QUERY_WAS_CANCELLED':
      return new AppError(
        'unavailable',
        'SQL_CANCELLED',
        'The query was stopped: its client left, or the server is stopping.',
      );
    case 'MEMORY_LIMIT_EXCEEDED': {
      const megabytes = memoryBytes / MEBIBYTE;
      return overLimit('SQL_MEMORY_LIMIT', megabytes, `The query was stopped at ${megabytes} MB of memory.`);
    }
    case 'TOO_MANY_ROWS_OR_BYTES':
      return resultTooLarge(resultBytes);
    default: {
      const message = messageOf(error)
        .replace(/[\s:]*In scope SELECT formatQuery.*$/s, '')
        .trim();
      return new AppError('invalid', 'SQL_ERROR', message, undefined, faultsOfComplaint(type, message));
    }
  }
}

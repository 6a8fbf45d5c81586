import { recordAudit } from '../../people/audit/record-audit.ts';
import type { SqlRequest, SqlResult } from '../../core/contracts/sql.ts';
import { AppError, messageOf } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import { toStorableText } from '../../core/text.ts';
import type { ClickHouse, RestrictedLimits } from '../../infra/clickhouse/clickhouse.ts';
import { seeThrough } from '../../infra/postgres/lock-waits.ts';
import type { Stores } from '../../infra/stores.ts';
import { refreshMirrorsBriefly } from '../write/mirror.ts';
import { readerOf } from './column-types.ts';
import { engineErrorType, explained, resultTooLarge } from './failures.ts';
import { guardSelect } from './guard.ts';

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

const admitted = new WeakMap<ClickHouse, number>();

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
    return seeThrough(() => db.transaction((tx) => recordAudit(tx, scope, [{ action: 'sql.query', after_value }])));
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

async function admit<Result>(clickhouse: ClickHouse, work: () => Promise<Result>): Promise<Result> {
  const count = () => admitted.get(clickhouse) ?? 0;
  if (count() >= clickhouse.restrictedLimits.queries) {
    throw new AppError(
      'rate_limited',
      'SQL_BUSY',
      `${count()} queries are already running or waiting. Try again soon.`,
    );
  }
  admitted.set(clickhouse, count() + 1);
  try {
    return await work();
  } finally {
    admitted.set(clickhouse, count() - 1);
  }
}

/** Dropping the connection does not stop the engine. It is told again and again, as the query may still be waiting. */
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
  await seeThrough(() => refreshMirrorsBriefly(context));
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

// An analyst's statement, answered in one of the engine's formats for a client of the SQL port.
import type { ClickHouseSummary } from '@clickhouse/client';
import type { Actor } from '../../core/roles.ts';
import type { RestrictedRequest } from '../../infra/clickhouse/clickhouse.ts';
import { toNativeBlocks } from '../../infra/clickhouse/native-blocks.ts';
import { isThrown, tooManyRows } from './engine-errors.ts';
import {
  queryWhileWanted,
  runAudited,
  withinLimits,
  type AnalystQuery,
  type CompactResult,
  type Context,
} from './run-query.ts';

const TOO_MANY_ROWS = 'The number of rows passes the limit';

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

/** These formats cannot say that rows are missing, so too many are refused. `format` goes into the SQL as it is. */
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
      throw isThrown(error, TOO_MANY_ROWS) ? tooManyRows(limits.resultRows, mostRows < usual.resultRows) : error;
    });
    if (revision && bytes.length > 0) {
      const { meta } = JSON.parse(String(await ask(`SELECT * FROM (${rows}) LIMIT 0`, 'JSONCompact'))) as CompactResult;
      bytes = toNativeBlocks(bytes, meta, revision);
    }
    return { bytes, summary };
  }
  return runAudited(context, actor, request, isAbandoned, print, ({ bytes }) => ({ size_bytes: bytes.length }), limits);
}

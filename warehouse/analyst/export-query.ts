// An analyst's statement with no limit of rows. It passes the same guard, and has limits of its own.
import { json } from 'node:stream/consumers';
import type { ClickHouseSettings } from '@clickhouse/client';
import { SECOND } from '../../core/clock.ts';
import { hasTotals, type SqlExportRequest } from '../../core/contracts/sql-export.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { withHeader } from '../exported-text.ts';
import { beginAudit } from './audit-query.ts';
import { cancelled, explained, silentTooLong } from './engine-errors.ts';
import { layOut, type Column } from './export-layout.ts';
import { publicError } from './public-errors.ts';
import { prepareStatement, type AnalystQuery, type Context } from './run-query.ts';

export const EXPORT_LIMITS = {
  seconds: 3600,
  /** Our connections, and Node's fetch, give up after 5 silent minutes. Stopping sooner lets the client hear why. */
  silentSeconds: 270,
  memoryBytes: 1024 ** 3,
  spilledBytes: 20 * 1024 ** 3,
};

const settingsOfExport = ({ format }: SqlExportRequest): ClickHouseSettings => ({
  max_execution_time: EXPORT_LIMITS.seconds,
  max_memory_usage: String(EXPORT_LIMITS.memoryBytes),
  max_temporary_data_on_disk_size_for_query: String(EXPORT_LIMITS.spilledBytes),
  // With less, an export falls far behind the engine: see bench/export.ts.
  max_threads: 2,
  // Several printed blocks are held at once, and a row of NDJSON is twice as long as one of CSV.
  max_block_size: format === 'ndjson' ? '4096' : '8192',
  output_format_parallel_formatting: 1,
  enable_vertical_final: 1,
  // As for any other query of an analyst. Only a sort spills.
  max_bytes_ratio_before_external_group_by: 0,
  join_use_nulls: 1,
  output_format_json_named_tuples_as_objects: 0,
  // Not every reader of Arrow has the codecs.
  output_format_arrow_compression_method: 'none',
});

/** The file, piece by piece. It is stopped by `left`, and audited whatever comes of it. */
export async function* exportAnalystQuery(
  context: Context,
  actor: Actor,
  request: SqlExportRequest,
  left: AbortSignal,
): AsyncGenerator<Buffer> {
  const { clickhouse } = context;
  const audit = beginAudit(context, actor, request, 'sql.export');
  let size_bytes = 0;
  // Stays so if the reader leaves between two pieces.
  let failure: unknown = cancelled();
  const silent = new AbortController();
  const signal = AbortSignal.any([left, silent.signal]);
  const watchSilence = () => setTimeout(() => silent.abort(), EXPORT_LIMITS.silentSeconds * SECOND);
  let silence = watchSilence();
  try {
    const statement = await prepareExport(context, actor, request, signal);
    const settings = settingsOfExport(request);
    // This works out scalar subqueries, so it too needs the export's limits and signal.
    const described = clickhouse.stream(`DESCRIBE (SELECT * FROM (${statement}))`, {
      format: 'JSON',
      settings,
      signal,
    });
    const { data: columns } = (await json(described)) as { data: Column[] };
    const { select, format, header } = await layOut(statement, columns, request.format);
    // Rows may leave for an hour, and the process may not live to record the end.
    await audit.started();
    const rows = clickhouse.stream(select, { format, settings, signal });
    for await (const piece of header ? withHeader(header, rows) : rows) {
      size_bytes += piece.length;
      clearTimeout(silence);
      yield piece;
      silence = watchSilence();
    }
    failure = undefined;
  } catch (error) {
    if (silent.signal.aborted) failure = silentTooLong(EXPORT_LIMITS.silentSeconds);
    else if (!left.aborted)
      failure = await publicError(
        clickhouse,
        actor,
        explained(error, { ...clickhouse.restrictedLimits, ...EXPORT_LIMITS }),
      );
    throw failure;
  } finally {
    clearTimeout(silence);
    await (failure ? audit.failed(failure, { size_bytes }) : audit.succeeded({ size_bytes }));
  }
}

async function prepareExport(
  context: Context,
  actor: Actor,
  request: AnalystQuery,
  signal: AbortSignal,
): Promise<string> {
  const statement = await prepareStatement(context, actor, request, () => signal.aborted);
  if (!hasTotals(statement)) return statement;
  const message = 'An export has no place for WITH TOTALS. Use WITH ROLLUP, whose totals are ordinary rows.';
  throw new AppError('invalid', 'SQL_REFUSED', message, undefined, [{ code: 'SQL_EXPORT_TOTALS' }]);
}

import type { ClickHouseClient, ClickHouseSettings, ClickHouseSummary } from '@clickhouse/client';
import { MAX_SQL_ROWS } from '../../core/contracts/sql.ts';
import { batchesOf } from '../batches.ts';
import { outputSettingsOf, type OutputSettings } from './output-settings.ts';

export type QueryParameters = Record<string, unknown>;

export interface StreamRequest {
  /** As the engine names it. */
  format: string;
  /** In place of those of `STREAM_SETTINGS`. */
  settings?: ClickHouseSettings;
  parameters?: QueryParameters;
  /** Stops the statement, also while nobody asks for the next piece. */
  signal: AbortSignal;
}

export interface RestrictedRequest {
  settings?: OutputSettings | undefined;
  /** Counts only if it is below the usual time limit. */
  seconds?: number | undefined;
  onSummary?: (summary: ClickHouseSummary) => void;
}

export interface ClickHouse {
  /** Parameters bind to `{name: Type}`, and a list may be long. Integers of any width come back as numbers. */
  query<Row>(sql: string, parameters?: QueryParameters): Promise<Row[]>;
  /** The answer in the RowBinary format, for more numbers than JSON carries quickly. */
  queryBinary(sql: string, parameters?: QueryParameters): Promise<Buffer>;
  /** Of a series of commands, only the last need make sure that the engine's writes reached their files. */
  command(sql: string, parameters?: QueryParameters, options?: { isFollowed?: boolean }): Promise<void>;
  /** Each row is one JSON object, already serialized, or a line of the bytes. A field that the table lacks is an error. */
  insert(table: string, jsonRows: string[] | Buffer): Promise<void>;
  /** Runs a statement on a connection that cannot write and is limited in time, memory and the size of its answer. */
  queryRestricted(sql: string, format: string, request?: RestrictedRequest): Promise<Buffer>;
  restrictedLimits: RestrictedLimits;
  /**
   * An answer of any size, made only as fast as it is read, on a read-only connection of its own. If the statement
   * fails halfway, the iteration throws.
   */
  stream(sql: string, request: StreamRequest): AsyncIterable<Buffer>;
  close(): Promise<void>;
}

/** Lends a client for one statement. */
export type WithClient = <Result>(use: (client: ClickHouseClient) => Promise<Result>) => Promise<Result>;

/** Lends a read-only client, which has these settings in place of its usual ones. */
export type WithRestrictedClient = <Result>(
  use: (client: Pick<ClickHouseClient, 'exec'>) => Promise<Result>,
  settings: ClickHouseSettings,
) => Promise<Result>;

export const SETTINGS: ClickHouseSettings = {
  async_insert: 0,
  date_time_input_format: 'best_effort',
  input_format_skip_unknown_fields: 0,
  input_format_json_named_tuples_as_objects: 0,
  output_format_json_quote_64bit_integers: 0,
  // Starting its threads costs more than it saves on the small answers that pages need.
  output_format_parallel_formatting: 0,
  session_timezone: 'Asia/Singapore',
};

export const RESTRICTED_LIMITS = {
  seconds: 30,
  memoryBytes: 1024 ** 3,
  resultBytes: 64 * 1024 ** 2,
  resultRows: MAX_SQL_ROWS,
  /** Running and waiting together. */
  queries: 8,
};
export type RestrictedLimits = typeof RESTRICTED_LIMITS;

export const restrictedSettings = (limits: RestrictedLimits): ClickHouseSettings => ({
  ...SETTINGS,
  max_execution_time: limits.seconds,
  max_memory_usage: String(limits.memoryBytes),
  max_result_bytes: String(limits.resultBytes),
  max_threads: 1,
  // Spilling would let a runaway query fill the disk instead of meeting the memory limit.
  max_bytes_ratio_before_external_group_by: 0,
  max_bytes_ratio_before_external_sort: 0,
  // As in standard SQL, the missing side of an outer join is NULL, and does not pass for a count of 0.
  join_use_nulls: 1,
  date_time_output_format: 'iso',
  // As text, so that parsing the JSON rounds nothing.
  output_format_json_quote_64bit_integers: 1,
  output_format_json_quote_decimals: 1,
  output_format_json_named_tuples_as_objects: 0,
  // Once set, no later statement can change a setting.
  readonly: '1',
});

const MEBIBYTE = 1024 ** 2;
const ROWS_AT_ONCE = 4096;

/** A stream takes one core and little memory, however long its answer is. */
export const STREAM_SETTINGS: ClickHouseSettings = {
  ...SETTINGS,
  max_threads: 1,
  max_block_size: String(ROWS_AT_ONCE),
  // Otherwise FINAL passes on the small blocks that it reads, and each becomes a batch of an Arrow stream.
  enable_vertical_final: 0,
  max_bytes_before_external_sort: String(48 * MEBIBYTE),
  max_bytes_ratio_before_external_sort: 0,
  // Each column of each part has a buffer, and each file that a sort spills has one and a block.
  max_read_buffer_size_local_fs: String(MEBIBYTE / 16),
  temporary_files_buffer_size: String(MEBIBYTE / 16),
  prefer_external_sort_block_bytes: String(MEBIBYTE),
  local_filesystem_read_method: 'pread',
  date_time_output_format: 'iso',
  format_csv_null_representation: '',
  output_format_csv_crlf_end_of_line: 1,
  output_format_json_escape_forward_slashes: 0,
  output_format_parquet_row_group_size: String(16 * ROWS_AT_ONCE),
  output_format_parquet_row_group_size_bytes: String(32 * MEBIBYTE),
  output_format_parquet_parallel_encoding: 0,
  // Both would be held in memory until the file's end.
  output_format_parquet_write_page_index: 0,
  output_format_parquet_write_bloom_filter: 0,
  // Once set, no later statement can change a setting.
  readonly: '1',
};

export class ResultTooLargeError extends Error {
  /** As the engine names its own refusal. */
  readonly type = 'TOO_MANY_ROWS_OR_BYTES';
}

/** The engine otherwise refuses once the table is over 50 GB. */
export const emptyTable = (clickhouse: ClickHouse, table: string): Promise<void> =>
  clickhouse.command(`TRUNCATE TABLE ${table} SETTINGS max_table_size_to_drop = 0`);

interface Writing {
  insertLines: (client: ClickHouseClient, table: string, jsonLines: Buffer) => Promise<unknown>;
  settingsOfWrite?: () => ClickHouseSettings;
}

export function clickHouseOver(
  withClient: WithClient,
  withRestrictedClient: WithRestrictedClient,
  restrictedLimits: RestrictedLimits,
  close: () => Promise<void>,
  { insertLines, settingsOfWrite = () => ({}) }: Writing,
): Omit<ClickHouse, 'stream'> {
  return {
    query: <Row>(sql: string, parameters?: QueryParameters) =>
      withClient(async (client) =>
        (await client.query({ ...bind(sql, parameters), format: 'JSONEachRow' })).json<Row>(),
      ),
    queryBinary: (sql, parameters) =>
      withClient(async (client) => {
        // Otherwise a server's late error would arrive inside a 200, and be read as rows.
        const clickhouse_settings = { wait_end_of_query: 1 } as const;
        const { stream } = await client.exec({ ...bind(`${sql}\nFORMAT RowBinary`, parameters), clickhouse_settings });
        return Buffer.concat(await stream.toArray());
      }),
    command: (sql, parameters) =>
      withClient(async (client) => {
        await client.command({ ...bind(sql, parameters), clickhouse_settings: settingsOfWrite() });
      }),
    async insert(table, jsonRows) {
      if (jsonRows.length === 0) return;
      const lines = Array.isArray(jsonRows) ? Buffer.from(jsonRows.join('\n')) : jsonRows;
      await withClient((client) => insertLines(client, table, lines));
    },
    queryRestricted: (sql, format, { settings = {}, seconds = Infinity, onSummary } = {}) =>
      withRestrictedClient(
        async (client) => {
          const { stream, summary } = await client.exec({ query: `${sql}\nFORMAT ${format}` });
          if (summary) onSummary?.(summary);
          return readAtMost(stream, restrictedLimits.resultBytes);
        },
        {
          ...(outputSettingsOf(settings) as ClickHouseSettings),
          // The engine would round a tiny time to 0, which means no limit.
          ...(seconds < restrictedLimits.seconds && { max_execution_time: Math.max(seconds, 0.001) }),
        },
      ),
    restrictedLimits,
    close,
  };
}

async function readAtMost(stream: AsyncIterable<Buffer>, mostBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    // Leaving the loop closes the connection.
    if (bytes > mostBytes) throw new ResultTooLargeError(`The result is over ${mostBytes} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The engine's own printing of a statement, which has the values as constants. */
export async function withValuesInPlace(
  clickhouse: Pick<ClickHouse, 'query'>,
  sql: string,
  parameters: QueryParameters,
) {
  const lines = await clickhouse.query<{ explain: string }>(`EXPLAIN SYNTAX oneline = 1 ${sql}`, parameters);
  return lines.map((line) => line.explain).join('\n');
}

// A server refuses a parameter over 128 KiB, and in a URL a byte can take three.
const MOST_PARAMETER_BYTES = 40_000;
const bytesAsParameter = (item: unknown) => Buffer.byteLength(String(item)) + "'',".length;

/** A list that is too long for one parameter travels in several, which the engine joins into one constant again. */
export function bind(sql: string, parameters: QueryParameters = {}) {
  let query = sql;
  const bound = Object.entries(parameters).flatMap(([name, value]): [string, unknown][] => {
    const parts = Array.isArray(value) ? [...batchesOf(value, bytesAsParameter, { size: MOST_PARAMETER_BYTES })] : [];
    if (parts.length < 2) return [[name, value]];
    const named = parts.map((part, index): [string, unknown] => [`${name}__${index}`, part]);
    query = query.replace(
      new RegExp(`\\{${name}:([^}]+)\\}`, 'g'),
      (_, type: string) => `arrayConcat(${named.map(([partName]) => `{${partName}:${type}}`).join(', ')})`,
    );
    return named;
  });
  return { query, query_params: Object.fromEntries(bound) };
}

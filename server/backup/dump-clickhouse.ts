import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { copyNameOf, createCopy, linkRows, quoted, type ClickHouseTable } from './clickhouse-catalog.ts';
import { BLOCK_BYTES, type WriteBlock } from './format.ts';

// Oldest first, because of two rows with one key the later counts.
const PARTS = `
  SELECT _part AS part, max(_part_offset) + 1 AS length, count() AS rows
  FROM {table: Identifier}
  GROUP BY part
  ORDER BY toUInt64(splitByChar('_', part)[2])`;
// Cuts some rows of a part into ranges of about {bytes} each.
const RANGES = `
  SELECT min(row_offset) AS first, max(row_offset) AS last
  FROM (
    SELECT row_offset, intDiv(sum(size) OVER (ORDER BY row_offset ROWS UNBOUNDED PRECEDING), {bytes: UInt64}) AS number
    FROM (
      SELECT _part_offset AS row_offset, byteSize(*) AS size
      FROM {table: Identifier}
      WHERE _part = {part: String} AND _part_offset BETWEEN {first: UInt64} AND {last: UInt64}
    )
  )
  GROUP BY number
  ORDER BY number`;
const ROWS_MEASURED_AT_ONCE = 500_000;

/** Makes an empty copy of each table, with merges off so that a row keeps its offset while it is read. */
export async function prepareCopies(clickhouse: ClickHouse, tables: ClickHouseTable[]): Promise<void> {
  for (const { name } of tables) {
    await createCopy(clickhouse, name);
    await clickhouse.command(
      `ALTER TABLE ${quoted(copyNameOf(name))} MODIFY SETTING max_bytes_to_merge_at_max_space_in_pool = 0`,
    );
  }
}

export async function fillCopies(clickhouse: ClickHouse, tables: ClickHouseTable[]): Promise<void> {
  for (const { name } of tables) await linkRows(clickhouse, { from: name, to: copyNameOf(name) });
}

export async function dumpCopy(clickhouse: ClickHouse, { name, columns }: ClickHouseTable, write: WriteBlock) {
  const table = copyNameOf(name);
  const rowsInRange = `
    SELECT arrayStringConcat(groupArray(formatRow('JSONCompactEachRow', ${columns.map(quoted).join(', ')})))
    FROM {table: Identifier}
    WHERE _part = {part: String} AND _part_offset BETWEEN {first: UInt64} AND {last: UInt64}
    SETTINGS max_threads = 1, date_time_output_format = 'iso', output_format_json_named_tuples_as_objects = 0,
      output_format_json_escape_forward_slashes = 0, output_format_json_quote_denormals = 1`;
  const changed = () => new Error(`The copy of the table ${name} changed while it was read. Try again.`);

  for (const { part, length, rows } of await clickhouse.query<{ part: string; length: number; rows: number }>(PARTS, {
    table,
  })) {
    let written = 0;
    for (let start = 0; start < length; start += ROWS_MEASURED_AT_ONCE) {
      // As text, rows take about twice their stored size.
      const span = { table, part, first: start, last: start + ROWS_MEASURED_AT_ONCE - 1, bytes: BLOCK_BYTES / 2 };
      for (const { first, last } of await clickhouse.query<{ first: number; last: number }>(RANGES, span)) {
        const body = withoutLength(await clickhouse.queryBinary(rowsInRange, { table, part, first, last }));
        const count = countLines(body);
        await write({ kind: 'rows', store: 'clickhouse', table: name, columns, count, body });
        written += count;
      }
    }
    if (written !== rows) throw changed();
  }
}

// RowBinary puts a string's length first, in bytes of which only the last is below 128.
const withoutLength = (string: Buffer): Buffer => string.subarray(string.findIndex((byte) => byte < 128) + 1);

function countLines(text: Buffer): number {
  let count = 0;
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) count++;
  return count;
}

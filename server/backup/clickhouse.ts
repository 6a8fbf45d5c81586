import { emptyTable, type ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { quotedName } from '../../infra/clickhouse/quoting.ts';
import { appliedInClickHouse, migrateClickHouse, UNFINISHED_RESTORE } from '../../infra/migrations.ts';
import type { Stores } from '../../infra/stores.ts';
import { unknownColumn, type Destination, type Loader } from './destination.ts';
import { BLOCK_BYTES, type WriteBlock } from './format.ts';

// Every table that stores rows, with the columns that an insert sets.
const TABLES = `
  SELECT table AS name, arrayMap(column -> column.2, arraySort(groupArray((position, c.name)))) AS columns
  FROM system.columns AS c
  WHERE database = currentDatabase() AND default_kind IN ('', 'DEFAULT') AND table != 'schema_migration'
    AND table IN (SELECT t.name FROM system.tables AS t WHERE t.database = currentDatabase() AND engine LIKE '%MergeTree')
  GROUP BY table
  ORDER BY table`;
const COPY_PREFIX = 'backup_copy_';

interface ClickHouseTable {
  name: string;
  columns: string[];
}

/** A backup reads from a copy of each table, which nothing writes to. A restore loads into one, which has no views. */
const copyNameOf = (table: string): string => COPY_PREFIX + table;

const isCopy = ({ name }: ClickHouseTable) => name.startsWith(COPY_PREFIX);

export const clickHouseTables = async (clickhouse: ClickHouse): Promise<ClickHouseTable[]> =>
  (await clickhouse.query<ClickHouseTable>(TABLES)).filter((table) => !isCopy(table));

const createCopy = (clickhouse: ClickHouse, table: string): Promise<void> =>
  clickhouse.command(`CREATE TABLE ${quotedName(copyNameOf(table))} AS ${quotedName(table)}`);

/** Copies by hard links, which is quick at any size and triggers no materialized view. */
const linkRows = (clickhouse: ClickHouse, { from, to }: { from: string; to: string }): Promise<void> =>
  clickhouse.command(`ALTER TABLE ${quotedName(to)} ATTACH PARTITION ALL FROM ${quotedName(from)}`);

// A server otherwise refuses to drop more than 50 GB.
const dropTable = (clickhouse: ClickHouse, table: string): Promise<void> =>
  clickhouse.command(`DROP TABLE IF EXISTS ${quotedName(table)} SYNC SETTINGS max_table_size_to_drop = 0`);

export async function dropCopies(clickhouse: ClickHouse): Promise<void> {
  for (const { name } of (await clickhouse.query<ClickHouseTable>(TABLES)).filter(isCopy)) {
    await dropTable(clickhouse, name);
  }
}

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
      `ALTER TABLE ${quotedName(copyNameOf(name))} MODIFY SETTING max_bytes_to_merge_at_max_space_in_pool = 0`,
    );
  }
}

export async function fillCopies(clickhouse: ClickHouse, tables: ClickHouseTable[]): Promise<void> {
  for (const { name } of tables) await linkRows(clickhouse, { from: name, to: copyNameOf(name) });
}

export async function dumpCopy(clickhouse: ClickHouse, { name, columns }: ClickHouseTable, write: WriteBlock) {
  const table = copyNameOf(name);
  const rowsInRange = `
    SELECT arrayStringConcat(groupArray(formatRow('JSONCompactEachRow', ${columns.map(quotedName).join(', ')})))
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

const OBJECTS = `
  SELECT name FROM system.tables WHERE database = currentDatabase() AND name != 'schema_migration'
  ORDER BY engine NOT LIKE '%View', name`;

export function clickHouseDestination({ db, clickhouse }: Pick<Stores, 'db' | 'clickhouse'>): Destination {
  const objects = async () => (await clickhouse.query<{ name: string }>(OBJECTS)).map(({ name }) => name);
  return {
    store: 'clickhouse',
    title: 'ClickHouse',
    applied: () => appliedInClickHouse(clickhouse),
    objects,
    async clear() {
      for (const name of [...(await objects()), 'schema_migration']) await dropTable(clickhouse, name);
    },
    migrate: (migrations) => migrateClickHouse(db, clickhouse, migrations),
    removeMarkers: () =>
      clickhouse.command(
        'ALTER TABLE schema_migration DELETE WHERE startsWith(name, {marker: String}) SETTINGS mutations_sync = 2',
        { marker: UNFINISHED_RESTORE },
      ),
    startLoading: () => startLoading(clickhouse),
  };
}

async function startLoading(clickhouse: ClickHouse): Promise<Loader> {
  const tables = await clickHouseTables(clickhouse);
  // In case a migration has put rows there.
  for (const { name } of tables) await emptyTable(clickhouse, quotedName(name));
  const loaded = new Set<string>();

  return {
    async load(block) {
      const table = block.kind === 'rows' && tables.find(({ name }) => name === block.table);
      if (!table) return false;
      const unknown = block.columns.find((column) => !table.columns.includes(column));
      if (unknown !== undefined) throw unknownColumn(table.name, unknown);
      const copy = quotedName(copyNameOf(table.name));
      if (!loaded.has(table.name)) {
        await createCopy(clickhouse, table.name);
        // The rows must be on disk when the restore ends, since the operator may then delete the backup.
        await clickhouse.command(`ALTER TABLE ${copy} MODIFY SETTING fsync_after_insert = 1, fsync_part_directory = 1`);
        loaded.add(table.name);
      }
      const columns = block.columns.map(quotedName).join(', ');
      await clickhouse.command(`INSERT INTO ${copy} (${columns}) FORMAT JSONCompactEachRow\n${block.body ?? ''}`);
      return true;
    },
    async finish() {
      for (const name of loaded) await linkRows(clickhouse, { from: copyNameOf(name), to: name });
      await dropCopies(clickhouse);
    },
  };
}

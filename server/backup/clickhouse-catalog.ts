import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';

// Every table that stores rows, with the columns that an insert sets.
const TABLES = `
  SELECT table AS name, arrayMap(column -> column.2, arraySort(groupArray((position, c.name)))) AS columns
  FROM system.columns AS c
  WHERE database = currentDatabase() AND default_kind IN ('', 'DEFAULT') AND table != 'schema_migration'
    AND table IN (SELECT t.name FROM system.tables AS t WHERE t.database = currentDatabase() AND engine LIKE '%MergeTree')
  GROUP BY table
  ORDER BY table`;
const COPY_PREFIX = 'backup_copy_';

export interface ClickHouseTable {
  name: string;
  columns: string[];
}

export const quoted = (name: string): string => `\`${name.replace(/[\\`]/g, '\\$&')}\``;

/** A backup reads from a copy of each table, which nothing writes to. A restore loads into one, which has no views. */
export const copyNameOf = (table: string): string => COPY_PREFIX + table;

const isCopy = ({ name }: ClickHouseTable) => name.startsWith(COPY_PREFIX);

export const tablesOf = async (clickhouse: ClickHouse): Promise<ClickHouseTable[]> =>
  (await clickhouse.query<ClickHouseTable>(TABLES)).filter((table) => !isCopy(table));

export const createCopy = (clickhouse: ClickHouse, table: string): Promise<void> =>
  clickhouse.command(`CREATE TABLE ${quoted(copyNameOf(table))} AS ${quoted(table)}`);

/** Copies by hard links, which is quick at any size and triggers no materialized view. */
export const linkRows = (clickhouse: ClickHouse, { from, to }: { from: string; to: string }): Promise<void> =>
  clickhouse.command(`ALTER TABLE ${quoted(to)} ATTACH PARTITION ALL FROM ${quoted(from)}`);

// A server otherwise refuses to drop more than 50 GB.
export const dropTable = (clickhouse: ClickHouse, table: string): Promise<void> =>
  clickhouse.command(`DROP TABLE IF EXISTS ${quoted(table)} SYNC SETTINGS max_table_size_to_drop = 0`);

export async function dropCopies(clickhouse: ClickHouse): Promise<void> {
  for (const { name } of (await clickhouse.query<ClickHouseTable>(TABLES)).filter(isCopy)) {
    await dropTable(clickhouse, name);
  }
}

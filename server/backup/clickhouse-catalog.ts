import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { statement } from '../../infra/sql-files.ts';

const TABLES = statement('clickhouse', 'backup/tables');
const COPY_PREFIX = 'backup_copy_';

export interface ClickHouseTable {
  name: string;
  columns: string[];
}

export const quoted = (name: string): string => `\`${name.replace(/[\\`]/g, '\\$&')}\``;

/** Rows pass through a twin of each table: on the way out it holds them still, on the way in it has no views. */
export const copyNameOf = (table: string): string => COPY_PREFIX + table;

const isCopy = ({ name }: ClickHouseTable) => name.startsWith(COPY_PREFIX);

export const tablesOf = async (clickhouse: ClickHouse): Promise<ClickHouseTable[]> =>
  (await clickhouse.query<ClickHouseTable>(TABLES)).filter((table) => !isCopy(table));

export const createCopy = (clickhouse: ClickHouse, table: string): Promise<void> =>
  clickhouse.command(`CREATE TABLE ${quoted(copyNameOf(table))} AS ${quoted(table)}`);

/** By hard links, so it takes moments at any size. No view sees the rows. */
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

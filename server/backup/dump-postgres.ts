import { appliedInPostgres, LEDGERS, refuseUnknownMigrations } from '../../infra/migrations/applied-migrations.ts';
import { onlyRow, type Database, type Transaction } from '../../infra/postgres/database.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import { BLOCK_BYTES, bodyOf, type WriteBlock } from './format.ts';
import { sequencesOf, tablesOf, type PostgresStore, type PostgresTable } from './postgres-catalog.ts';
import { join, raw, sql } from '../../infra/postgres/sql.ts';

// Values are copied as text, which must mean the same to any other server.
const TAKE_SNAPSHOT = `
  SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
  SET LOCAL datestyle = ISO; SET LOCAL timezone = UTC; SET LOCAL intervalstyle = postgres;
  SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex;
  SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`;
/** The readers' Kafka offsets. Restored beside another topic, they would look like lost reports. */
const LEFT_OUT = ['log_place'];
const ROWS_AT_ONCE = 1000;
// A longer row is fetched by itself, so that a thousand of them are never in memory together.
const LONGEST_SHARED_ROW = 16 * 1024;

/** Writes the store as it is at one moment, or nothing if the database has no such store. */
export function dumpPostgres(db: Database, store: PostgresStore, write: WriteBlock): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.runScript(TAKE_SNAPSHOT);
    const migrations = await appliedInPostgres(tx, LEDGERS[store]);
    if (migrations.length === 0) return;
    refuseUnknownMigrations('Postgres', migrationsOf(store), migrations);
    await write({ kind: 'store', store, migrations });
    for (const table of await tablesOf(tx, store)) {
      if (!LEFT_OUT.includes(table.name)) await dumpTable(tx, store, table, write);
    }
    const used = (await sequencesOf(tx, store)).flatMap(({ name, value }) => (value ? [[name, value] as const] : []));
    await write({ kind: 'sequences', store, values: Object.fromEntries(used) });
  });
}

async function dumpTable(tx: Transaction, store: PostgresStore, table: PostgresTable, write: WriteBlock) {
  const columns = table.columns.map(({ name }) => name);
  let lines: string[] = [];
  let length = 0;
  async function flush(): Promise<void> {
    await write({ kind: 'rows', store, table: table.name, columns, count: lines.length, body: bodyOf(lines) });
    [lines, length] = [[], 0];
  }
  for await (const line of rowsOf(tx, table)) {
    lines.push(line);
    length += line.length;
    if (length >= BLOCK_BYTES) await flush();
  }
  if (lines.length > 0) await flush();
}

async function* rowsOf(tx: Transaction, { identifier, columns }: PostgresTable): AsyncGenerator<string> {
  const values = join(columns.map((column) => raw(`${column.identifier}::text`)));
  const select = sql`SELECT ctid, to_json(ARRAY[${values}])::text AS line FROM ONLY ${raw(identifier)}`;
  // OFFSET keeps the planner from building each line twice.
  await tx.query(sql`
    DECLARE backup_rows NO SCROLL CURSOR FOR
    SELECT ctid::text AS ctid, CASE WHEN octet_length(line) <= ${raw(String(LONGEST_SHARED_ROW))} THEN line END AS line
    FROM (${select} OFFSET 0) AS stored`);
  const fetchLong = async (ctid: string) =>
    onlyRow(await tx.query<{ line: string }>(sql`${select} WHERE ctid = ${ctid}::text::tid`)).line;

  for (let count = ROWS_AT_ONCE; count === ROWS_AT_ONCE;) {
    const rows = await tx.query<{ ctid: string; line: string | null }>(raw(`FETCH ${ROWS_AT_ONCE} FROM backup_rows`));
    for (const { ctid, line } of rows) yield line ?? fetchLong(ctid);
    count = rows.length;
  }
  await tx.query(sql`CLOSE backup_rows`);
}

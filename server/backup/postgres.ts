import {
  appliedInPostgres,
  LEDGERS,
  migratePostgres,
  migrateSampler,
  refuseUnknownMigrations,
  UNFINISHED_RESTORE,
} from '../../infra/migrations.ts';
import { onlyRow, type Database, type Queryable, type Transaction } from '../../infra/postgres/database.ts';
import { join, raw, sql } from '../../infra/postgres/sql.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import { unknownColumn, type Destination, type Loader } from './destination.ts';
import { BLOCK_BYTES, bodyOf, linesOf, type Block, type WriteBlock } from './format.ts';

/** The main service's tables, or the sampler's. */
type PostgresStore = keyof typeof LEDGERS;

/** An `identifier` is quoted, and safe to put into a statement. */
interface Named {
  name: string;
  identifier: string;
}

interface PostgresTable extends Named {
  columns: (Named & { type: string })[];
}

/** The tables that share the schema and the owner of the store's migration table, each with its stored columns. */
const tablesOf = (db: Queryable, store: PostgresStore) =>
  db.query<PostgresTable>(sql`
    SELECT
      t.relname::text AS name,
      t.oid::regclass::text AS identifier,
      (
        SELECT json_agg(
          json_build_object('name', attname, 'identifier', quote_ident(attname), 'type', format_type(atttypid, atttypmod))
          ORDER BY attnum
        )
        FROM pg_attribute
        WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
      ) AS columns
    FROM pg_class ledger
    JOIN pg_class t USING (relnamespace, relowner)
    WHERE ledger.oid = ${LEDGERS[store]}::text::regclass AND t.oid <> ledger.oid AND t.relkind = 'r'
      AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = t.oid AND deptype = 'e')
    ORDER BY t.relname`);

/** The sequences, found in the same way. One that was never used has no value. */
const sequencesOf = (db: Queryable, store: PostgresStore) =>
  db.query<Named & { value: string | null }>(sql`
    SELECT s.relname::text AS name, s.oid::regclass::text AS identifier, pg_sequence_last_value(s.oid)::text AS value
    FROM pg_class ledger
    JOIN pg_class s USING (relnamespace, relowner)
    WHERE ledger.oid = ${LEDGERS[store]}::text::regclass AND s.relkind = 'S'
    ORDER BY s.relname`);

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

/** What the store's schema holds, apart from what belongs to an extension or to another object. */
const objectsOf = (db: Database, store: PostgresStore) =>
  db.query<{ identity: string; remove: string }>(sql`
    SELECT
      object.identity,
      format(
        'DROP %s IF EXISTS %s CASCADE',
        CASE WHEN object.type IN ('function', 'procedure', 'aggregate') THEN 'routine' ELSE object.type END,
        object.identity
      ) AS remove
    FROM pg_namespace space
    JOIN pg_depend member ON member.refclassid = 'pg_namespace'::regclass AND member.refobjid = space.oid
    CROSS JOIN pg_identify_object(member.classid, member.objid, 0) AS object
    WHERE space.nspname = ${store === 'sampler' ? sql`'sampler'` : sql`current_schema()`}
      AND member.classid IN ('pg_class'::regclass, 'pg_proc'::regclass, 'pg_type'::regclass)
      AND NOT EXISTS (
        SELECT FROM pg_depend WHERE classid = member.classid AND objid = member.objid AND deptype IN ('e', 'i')
      )
    ORDER BY object.identity`);

export function postgresDestination(db: Database, store: PostgresStore): Destination {
  const ledger = LEDGERS[store];
  const objects = () => objectsOf(db, store);
  return {
    store,
    title: store === 'sampler' ? "The sampler's database" : 'Postgres',
    applied: () => appliedInPostgres(db, ledger),
    objects: async () =>
      (await objects()).map(({ identity }) => identity).filter((name) => !`.${name}`.endsWith(`.${ledger}`)),
    clear: async () =>
      runAll(
        db,
        (await objects()).map(({ remove }) => remove),
      ),
    migrate: (migrations) => (store === 'sampler' ? migrateSampler : migratePostgres)(db, migrations),
    removeMarkers: async () =>
      void (await db.query(sql`DELETE FROM ${raw(ledger)} WHERE starts_with(name, ${UNFINISHED_RESTORE})`)),
    startLoading: () => startLoading(db, store),
  };
}

const runAll = (db: Database, statements: string[]) =>
  db.transaction((tx) => tx.runScript(['SET LOCAL statement_timeout = 0', ...statements].join(';\n')));

// A table's owner may do all of this, whereas turning off every check at once takes a superuser.
async function startLoading(db: Database, store: PostgresStore): Promise<Loader> {
  const tables = await tablesOf(db, store);
  const identifiers = tables.map(({ identifier }) => identifier);
  // The statements that drop each foreign key and put it back.
  const keys = await db.query<{ remove: string; restore: string }>(sql`
    SELECT
      format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS remove,
      format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS restore
    FROM pg_constraint
    WHERE contype = 'f' AND conparentid = 0 AND conrelid = ANY (${identifiers}::text[]::regclass[])`);
  const triggers = (change: string) => identifiers.map((table) => `ALTER TABLE ${table} ${change} TRIGGER USER`);
  // Migrations put rows into some tables.
  await runAll(db, [...keys.map(({ remove }) => remove), ...triggers('DISABLE'), `TRUNCATE ${identifiers.join(', ')}`]);

  return {
    async load(block) {
      if (block.kind === 'sequences') {
        for (const { name, identifier } of await sequencesOf(db, store)) {
          const value = block.values[name];
          if (value) await db.query(sql`SELECT setval(${identifier}::text::regclass, ${value}::text::bigint)`);
        }
        return true;
      }
      const table = tables.find(({ name }) => name === block.table);
      if (table) await insertRows(db, table, block);
      return table !== undefined;
    },
    finish: () => runAll(db, [...triggers('ENABLE'), ...keys.map(({ restore }) => restore)]),
  };
}

async function insertRows(db: Database, table: PostgresTable, block: Block<'rows'>): Promise<void> {
  const columns = block.columns.map((name) => {
    const column = table.columns.find((known) => known.name === name);
    if (!column) throw unknownColumn(table.name, name);
    return column;
  });
  const names = columns.map(({ identifier }) => raw(identifier));
  const values = columns.map(({ type }, index) => raw(`(line ->> ${index})::${type}`));
  await db.query(sql`
    INSERT INTO ${raw(table.identifier)} (${join(names)}) OVERRIDING SYSTEM VALUE
    SELECT ${join(values)} FROM jsonb_array_elements(${`[${linesOf(block).join(',')}]`}::text::jsonb) AS line`);
}

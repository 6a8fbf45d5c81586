import { appliedInPostgres, LEDGERS, UNFINISHED_RESTORE } from '../../infra/migrations/applied-migrations.ts';
import type { Database } from '../../infra/postgres/database.ts';
import { migratePostgres, migrateSampler } from '../../infra/migrations/migrate.ts';
import { unknownColumn, type Destination, type Loader } from './destination.ts';
import { linesOf, type Block } from './format.ts';
import { sequencesOf, tablesOf, type PostgresStore, type PostgresTable } from './postgres-catalog.ts';
import { join, raw, sql } from '../../infra/postgres/sql.ts';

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

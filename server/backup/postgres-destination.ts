import { appliedInPostgres, LEDGERS, UNFINISHED_RESTORE } from '../../infra/migrations/applied-migrations.ts';
import type { Database } from '../../infra/postgres/database.ts';
import { migratePostgres, migrateSampler } from '../../infra/migrations/migrate.ts';
import { statement } from '../../infra/sql-files.ts';
import { unknownColumn, type Destination, type Loader } from './destination.ts';
import { linesOf, type Block } from './format.ts';
import { sequencesOf, tablesOf, type PostgresStore, type PostgresTable } from './postgres-catalog.ts';

const OBJECTS = statement('postgres', 'backup/objects');
const FOREIGN_KEYS = statement('postgres', 'backup/foreign-keys');

export function postgresDestination(db: Database, store: PostgresStore): Destination {
  const ledger = LEDGERS[store];
  const objects = () => db.query<{ identity: string; remove: string }>(OBJECTS, [store === 'sampler' ? store : null]);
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
    unmark: async () =>
      void (await db.query(`DELETE FROM ${ledger} WHERE starts_with(name, $1)`, [UNFINISHED_RESTORE])),
    startLoading: () => startLoading(db, store),
  };
}

const runAll = (db: Database, statements: string[]) =>
  db.transaction((tx) => tx.runScript(['SET LOCAL statement_timeout = 0', ...statements].join(';\n')));

// A table's owner may do all of this, whereas turning off every check at once takes a superuser.
async function startLoading(db: Database, store: PostgresStore): Promise<Loader> {
  const tables = await tablesOf(db, store);
  const identifiers = tables.map(({ identifier }) => identifier);
  const keys = await db.query<{ remove: string; restore: string }>(FOREIGN_KEYS, [identifiers]);
  const triggers = (change: string) => identifiers.map((table) => `ALTER TABLE ${table} ${change} TRIGGER USER`);
  // Migrations put rows into some tables.
  await runAll(db, [...keys.map(({ remove }) => remove), ...triggers('DISABLE'), `TRUNCATE ${identifiers.join(', ')}`]);

  return {
    async load(block) {
      if (block.kind === 'sequences') {
        for (const { name, identifier } of await sequencesOf(db, store)) {
          const value = block.values[name];
          if (value) await db.query('SELECT setval($1::text::regclass, $2::text::bigint)', [identifier, value]);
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
  await db.query(
    `INSERT INTO ${table.identifier} (${columns.map(({ identifier }) => identifier).join(', ')}) OVERRIDING SYSTEM VALUE
     SELECT ${columns.map(({ type }, index) => `(line ->> ${index})::${type}`).join(', ')}
     FROM jsonb_array_elements($1::text::jsonb) AS line`,
    [`[${linesOf(block).join(',')}]`],
  );
}

import { LEDGERS, refuseUnknownMigrations } from './applied-migrations.ts';
import type { ClickHouse } from '../clickhouse/clickhouse.ts';
import type { Database } from '../postgres/database.ts';
import { migrationsOf, type Migration } from '../sql-files.ts';
import { WRITER_LOCKS } from '../postgres/writer-locks.ts';

const CREATE_CLICKHOUSE_LEDGER = `
  CREATE TABLE IF NOT EXISTS schema_migration (name String) ENGINE MergeTree ORDER BY name
  SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1`;

export const migratePostgres = (db: Database, migrations = migrationsOf('postgres')): Promise<void> =>
  db.exclusive(WRITER_LOCKS.migrate, () => applyMigrations(db, migrations, LEDGERS.postgres));

/** The sampler keeps its tables and its list of migrations in a schema of its own, so it can share a database. */
export const migrateSampler = (db: Database, migrations = migrationsOf('sampler')): Promise<void> =>
  db.exclusive('migrate sampler', async () => {
    // IF NOT EXISTS would still need the right to create schemas.
    const existing = await db.query("SELECT FROM pg_namespace WHERE nspname = 'sampler'");
    if (existing.length === 0) await db.query('CREATE SCHEMA sampler');
    await applyMigrations(db, migrations, LEDGERS.sampler);
  });

async function applyMigrations(db: Database, migrations: Migration[], ledger: string): Promise<void> {
  await db.query(`CREATE TABLE IF NOT EXISTS ${ledger} (name text PRIMARY KEY)`);
  const applied = await db.query<{ name: string }>(`SELECT name FROM ${ledger}`);
  for (const { name, sql } of unapplied('Postgres', migrations, applied)) {
    await db.transaction(async (tx) => {
      await tx.runScript(sql);
      await tx.query(`INSERT INTO ${ledger} VALUES ($1)`, [name]);
    });
  }
}

/** ClickHouse cannot roll DDL back, so every statement of its migrations must be safe to run again. */
export async function migrateClickHouse(
  db: Database,
  clickhouse: ClickHouse,
  migrations = migrationsOf('clickhouse'),
): Promise<void> {
  await db.exclusive(WRITER_LOCKS.migrate, async () => {
    await clickhouse.command(CREATE_CLICKHOUSE_LEDGER);
    const applied = await clickhouse.query<{ name: string }>('SELECT name FROM schema_migration');
    for (const { name, sql } of unapplied('ClickHouse', migrations, applied)) {
      for (const statement of sql.split(/;\s*$/m)) if (statement.trim()) await clickhouse.command(statement);
      await clickhouse.insert('schema_migration', [JSON.stringify({ name })]);
    }
  });
}

function unapplied(store: string, migrations: Migration[], applied: { name: string }[]): Migration[] {
  const names = applied.map(({ name }) => name);
  refuseUnknownMigrations(store, migrations, names);
  return migrations.filter(({ name }) => !names.includes(name));
}

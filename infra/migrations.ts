import { AppError } from '../core/errors.ts';
import type { ClickHouse } from './clickhouse/clickhouse.ts';
import { onlyRow, type Database, type Queryable } from './postgres/database.ts';
import { WRITER_LOCKS } from './postgres/locks.ts';
import { raw, sql } from './postgres/sql.ts';
import { migrationsOf, type Migration } from './sql-files.ts';

/** The tables that list the applied migrations. */
export const LEDGERS = { postgres: 'schema_migration', sampler: 'sampler.applied_migration' };

/** While it runs, a restore lists a migration with this prefix. No version knows it, so none opens half of the data. */
export const UNFINISHED_RESTORE = 'unfinished_restore';

const CREATE_CLICKHOUSE_LEDGER = `
  CREATE TABLE IF NOT EXISTS schema_migration (name String) ENGINE MergeTree ORDER BY name
  SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1`;

export const migratePostgres = (db: Database, migrations = migrationsOf('postgres')): Promise<void> =>
  db.exclusive(WRITER_LOCKS.migrate, () => applyMigrations(db, migrations, LEDGERS.postgres));

/** The sampler keeps its tables and its list of migrations in a schema of its own, so it can share a database. */
export const migrateSampler = (db: Database, migrations = migrationsOf('sampler')): Promise<void> =>
  db.exclusive('migrate sampler', async () => {
    // IF NOT EXISTS would still need the right to create schemas.
    const existing = await db.query(sql`SELECT FROM pg_namespace WHERE nspname = 'sampler'`);
    if (existing.length === 0) await db.query(sql`CREATE SCHEMA sampler`);
    await applyMigrations(db, migrations, LEDGERS.sampler);
  });

async function applyMigrations(db: Database, migrations: Migration[], ledger: string): Promise<void> {
  await db.query(sql`CREATE TABLE IF NOT EXISTS ${raw(ledger)} (name text PRIMARY KEY)`);
  for (const { name, sql: script } of unapplied('Postgres', migrations, await appliedInPostgres(db, ledger))) {
    await db.transaction(async (tx) => {
      await tx.runScript(script);
      await tx.query(sql`INSERT INTO ${raw(ledger)} VALUES (${name})`);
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
    for (const { name, sql: script } of unapplied('ClickHouse', migrations, await appliedInClickHouse(clickhouse))) {
      for (const statement of script.split(/;\s*$/m)) if (statement.trim()) await clickhouse.command(statement);
      await clickhouse.insert('schema_migration', [JSON.stringify({ name })]);
    }
  });
}

function unapplied(store: string, migrations: Migration[], applied: string[]): Migration[] {
  refuseUnknownMigrations(store, migrations, applied);
  return migrations.filter(({ name }) => !applied.includes(name));
}

/** Changes nothing, and gives none for an empty database. */
export async function appliedInPostgres(db: Queryable, ledger = LEDGERS.postgres): Promise<string[]> {
  const found = await db.query<{ exists: boolean }>(sql`SELECT to_regclass(${ledger}) IS NOT NULL AS exists`);
  if (!onlyRow(found).exists) return [];
  return (await db.query<{ name: string }>(sql`SELECT name FROM ${raw(ledger)}`)).map(({ name }) => name).sort();
}

export async function appliedInClickHouse(clickhouse: ClickHouse): Promise<string[]> {
  const found = await clickhouse.query(
    "SELECT 1 FROM system.tables WHERE database = currentDatabase() AND name = 'schema_migration'",
  );
  if (found.length === 0) return [];
  const applied = await clickhouse.query<{ name: string }>('SELECT DISTINCT name FROM schema_migration');
  return applied.map(({ name }) => name).sort();
}

export function refuseUnknownMigrations(store: string, known: Migration[], applied: string[]): void {
  const unknown = applied.find((name) => !known.some((migration) => migration.name === name));
  if (unknown === undefined) return;
  if (unknown.startsWith(UNFINISHED_RESTORE)) {
    const message = `A restore into ${store} did not finish. Run \`crawlbook restore\` again.`;
    throw new AppError('conflict', 'RESTORE_UNFINISHED', message);
  }
  const message = `The data in ${store} is from a newer crawlbook (migration ${unknown}). Upgrade to open it.`;
  throw new AppError('conflict', 'DATA_FROM_NEWER_VERSION', message);
}

/** Call it before migrating Postgres, which must stay as it is if ClickHouse cannot be opened with it. */
export const refuseUnknownWarehouse = async (clickhouse: ClickHouse): Promise<void> =>
  refuseUnknownMigrations('ClickHouse', migrationsOf('clickhouse'), await appliedInClickHouse(clickhouse));

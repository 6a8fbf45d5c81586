import { AppError } from '../core/errors.ts';
import type { ClickHouse } from './clickhouse.ts';
import type { Database } from './database.ts';
import { migrationsOf, type Migration } from './sql-files.ts';

export async function migratePostgres(db: Database, migrations = migrationsOf('postgres')): Promise<void> {
  await db.exclusive('migrate', async () => {
    await db.query('CREATE TABLE IF NOT EXISTS schema_migration (name text PRIMARY KEY)');
    const applied = await db.query<{ name: string }>('SELECT name FROM schema_migration');
    for (const { name, sql } of unapplied('Postgres', migrations, applied)) {
      await db.transaction(async (tx) => {
        await tx.runScript(sql);
        await tx.query('INSERT INTO schema_migration VALUES ($1)', [name]);
      });
    }
  });
}

/** ClickHouse cannot roll DDL back, so every statement of its migrations must be safe to run again. */
export async function migrateClickHouse(
  db: Database,
  clickhouse: ClickHouse,
  migrations = migrationsOf('clickhouse'),
): Promise<void> {
  await db.exclusive('migrate', async () => {
    await clickhouse.command(
      'CREATE TABLE IF NOT EXISTS schema_migration (name String) ENGINE MergeTree ORDER BY name',
    );
    const applied = await clickhouse.query<{ name: string }>('SELECT name FROM schema_migration');
    for (const { name, sql } of unapplied('ClickHouse', migrations, applied)) {
      for (const statement of sql.split(/;\s*$/m)) if (statement.trim()) await clickhouse.command(statement);
      await clickhouse.insert('schema_migration', [JSON.stringify({ name })]);
    }
  });
}

function unapplied(store: string, migrations: Migration[], applied: { name: string }[]): Migration[] {
  const unknown = applied.find(({ name }) => !migrations.some((migration) => migration.name === name));
  if (unknown) {
    const message = `The data in ${store} is from a newer crawlbook (migration ${unknown.name}). Upgrade to open it.`;
    throw new AppError('conflict', 'DATA_FROM_NEWER_VERSION', message);
  }
  return migrations.filter((migration) => !applied.some(({ name }) => name === migration.name));
}

import { AppError } from '../../core/errors.ts';
import type { ClickHouse } from '../clickhouse/clickhouse.ts';
import { onlyRow, type Queryable } from '../postgres/database.ts';
import { migrationsOf, type Migration } from '../sql-files.ts';

export const LEDGERS = { postgres: 'schema_migration', sampler: 'sampler.applied_migration' };

/** A restore lists a migration that begins so until it ends. No version knows it, so none opens half of the data. */
export const UNFINISHED_RESTORE = 'unfinished_restore';

/** Changes nothing, and gives none for an empty database. */
export async function appliedInPostgres(db: Queryable, ledger = LEDGERS.postgres): Promise<string[]> {
  const found = await db.query<{ exists: boolean }>('SELECT to_regclass($1) IS NOT NULL AS exists', [ledger]);
  if (!onlyRow(found).exists) return [];
  return (await db.query<{ name: string }>(`SELECT name FROM ${ledger}`)).map(({ name }) => name).sort();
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

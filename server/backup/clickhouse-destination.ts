import { appliedInClickHouse, UNFINISHED_RESTORE } from '../../infra/migrations/applied-migrations.ts';
import { emptyTable, type ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { migrateClickHouse } from '../../infra/migrations/migrate.ts';
import type { Stores } from '../../infra/stores.ts';
import { copyNameOf, createCopy, dropCopies, dropTable, linkRows, quoted, tablesOf } from './clickhouse-catalog.ts';
import { unknownColumn, type Destination, type Loader } from './destination.ts';

const OBJECTS = `
  SELECT name FROM system.tables WHERE database = currentDatabase() AND name != 'schema_migration'
  ORDER BY engine NOT LIKE '%View', name`;

export function clickHouseDestination({ db, clickhouse }: Pick<Stores, 'db' | 'clickhouse'>): Destination {
  const objects = async () => (await clickhouse.query<{ name: string }>(OBJECTS)).map(({ name }) => name);
  return {
    store: 'clickhouse',
    title: 'ClickHouse',
    applied: () => appliedInClickHouse(clickhouse),
    objects,
    async clear() {
      for (const name of [...(await objects()), 'schema_migration']) await dropTable(clickhouse, name);
    },
    migrate: (migrations) => migrateClickHouse(db, clickhouse, migrations),
    removeMarkers: () =>
      clickhouse.command(
        'ALTER TABLE schema_migration DELETE WHERE startsWith(name, {marker: String}) SETTINGS mutations_sync = 2',
        { marker: UNFINISHED_RESTORE },
      ),
    startLoading: () => startLoading(clickhouse),
  };
}

async function startLoading(clickhouse: ClickHouse): Promise<Loader> {
  const tables = await tablesOf(clickhouse);
  // In case a migration has put rows there.
  for (const { name } of tables) await emptyTable(clickhouse, quoted(name));
  const loaded = new Set<string>();

  return {
    async load(block) {
      const table = block.kind === 'rows' && tables.find(({ name }) => name === block.table);
      if (!table) return false;
      const unknown = block.columns.find((column) => !table.columns.includes(column));
      if (unknown !== undefined) throw unknownColumn(table.name, unknown);
      const copy = quoted(copyNameOf(table.name));
      if (!loaded.has(table.name)) {
        await createCopy(clickhouse, table.name);
        // The rows must be on disk when the restore ends, since the operator may then delete the backup.
        await clickhouse.command(`ALTER TABLE ${copy} MODIFY SETTING fsync_after_insert = 1, fsync_part_directory = 1`);
        loaded.add(table.name);
      }
      const columns = block.columns.map(quoted).join(', ');
      await clickhouse.command(`INSERT INTO ${copy} (${columns}) FORMAT JSONCompactEachRow\n${block.body ?? ''}`);
      return true;
    },
    async finish() {
      for (const name of loaded) await linkRows(clickhouse, { from: copyNameOf(name), to: name });
      await dropCopies(clickhouse);
    },
  };
}

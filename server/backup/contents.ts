import type { Readable } from 'node:stream';
import { refuseUnknownMigrations } from '../../infra/migrations/applied-migrations.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import type { Header, StoreName } from './format.ts';
import { damaged, readBackup } from './reader.ts';

export interface Contents extends Header {
  checksum: string;
  stores: Partial<Record<StoreName, { migrations: string[]; rows: number }>>;
  /** Those of a log that was kept outside Postgres. */
  messages: number;
}

/** Reads a backup through, and refuses one that is damaged or that this version cannot open. */
export async function checkBackup(source: Readable): Promise<Contents> {
  const { header, blocks, checksum } = await readBackup(source);
  const stores: Contents['stores'] = {};
  let messages = 0;
  for await (const block of blocks) {
    if (block.kind === 'store') stores[block.store] = { migrations: block.migrations, rows: 0 };
    if (block.kind === 'messages') messages += block.count;
    if (block.kind !== 'rows') continue;
    const store = stores[block.store];
    if (!store) throw damaged('it has rows before the schema that they belong to');
    store.rows += block.count;
  }
  if (!stores.postgres !== !stores.clickhouse || !(stores.postgres ?? stores.sampler))
    throw damaged('it lacks a store');
  for (const [name, { migrations }] of Object.entries(stores)) {
    refuseUnknownMigrations('the backup', migrationsOf(name as StoreName), migrations);
  }
  return { ...header, checksum: checksum(), stores, messages };
}

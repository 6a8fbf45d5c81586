import { onlyRow } from '../storage/database.ts';
import { statement } from '../storage/sql-files.ts';
import type { Stores } from '../storage/stores.ts';
import { nextVersion } from './state.ts';

type Context = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;

/** Each is a ClickHouse table `mirror_<name>`, with a statement that reads its rows from Postgres by key. */
const KEY_COLUMNS = { package: 'package_id', source: 'source_id', frequency_event: 'frequency_event_id' };
const MIRRORS = Object.entries(KEY_COLUMNS).map(([name, keyColumn]) => ({
  name,
  keyColumn,
  readRows: statement('postgres', `warehouse/mirror-${name.replaceAll('_', '-')}`),
}));
const MOST_KEYS = 5000;

/** Copies into ClickHouse what has changed in Postgres until now. */
export async function refreshMirrors(context: Context): Promise<void> {
  const { last } = onlyRow(
    await context.db.query<{ last: number | null }>('SELECT max(position) AS last FROM mirror_queue'),
  );
  if (last === null) return;
  await context.db.exclusive('mirror', async () => {
    while (await copyNextChanges(context, last));
  });
}

async function copyNextChanges(context: Context, last: number): Promise<boolean> {
  const { db, clickhouse } = context;
  const changes = await db.query<{ position: number; mirror: string; keys: string[] }>(
    `SELECT position, mirror, keys FROM (
       SELECT *, sum(cardinality(keys)) OVER (ORDER BY position) AS running_keys
       FROM mirror_queue WHERE position <= $1 ORDER BY position LIMIT $2
     ) AS queued WHERE running_keys <= $2`,
    [last, MOST_KEYS],
  );
  if (changes.length === 0) return false;

  const version = await nextVersion(context);
  for (const { name, keyColumn, readRows } of MIRRORS) {
    const keys = new Set(changes.flatMap((change) => (change.mirror === name ? change.keys : [])));
    if (keys.size === 0) continue;
    const rows = await db.query<Record<string, unknown>>(readRows, [[...keys]]);
    for (const row of rows) keys.delete(String(row[keyColumn]));
    const gone = [...keys].map((key) => ({ [keyColumn]: key, is_gone: true }));
    await clickhouse.insert(
      `mirror_${name}`,
      [...rows, ...gone].map((row) => JSON.stringify({ ...row, version })),
    );
  }
  await db.query('DELETE FROM mirror_queue WHERE position = ANY($1::bigint[])', [
    changes.map((change) => change.position),
  ]);
  return true;
}

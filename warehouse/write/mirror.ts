import { emptyTable, type ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import type { Stores } from '../../infra/stores.ts';
import { WRITER_LOCKS } from '../../infra/postgres/writer-locks.ts';
import { nextVersion } from './state.ts';

type Context = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;

/** Each is a ClickHouse table `mirror_<name>`, with a statement that reads its rows from Postgres by key. */
const KEY_COLUMNS = {
  package: 'package_id',
  source: 'source_id',
  frequency_event: 'frequency_event_id',
  sealed_day: 'sealed_day_id',
  day_revision: 'revision_number',
  direction: 'direction_id',
};
const MIRRORS = Object.entries(KEY_COLUMNS).map(([name, keyColumn]) => ({
  name,
  keyColumn,
  readRows: statement('postgres', `warehouse/mirror-${name.replaceAll('_', '-')}`),
}));
const REQUEUE = statement('postgres', 'warehouse/requeue-mirrors');
const MOST_KEYS = 5000;
const BRIEFLY_MS = 1000;

const seeded = new WeakSet<ClickHouse>();

/** Queues every mirrored row, so that the next refresh copies it again. */
export async function requeueAllMirrors(db: Queryable): Promise<void> {
  await db.query(REQUEUE);
}

export async function emptyMirrors(clickhouse: ClickHouse): Promise<void> {
  for (const name of [...Object.keys(KEY_COLUMNS), 'seeded']) await emptyTable(clickhouse, `mirror_${name}`);
}

/** Copies into ClickHouse what has changed in Postgres until now, or as much as it can before `enough` fires. */
export async function refreshMirrors(context: Context, enough?: AbortSignal): Promise<void> {
  await seedFreshWarehouse(context);
  const { last } = onlyRow(
    await context.db.query<{ last: number | null }>('SELECT max(position) AS last FROM mirror_queue'),
  );
  if (last === null) return;
  // Locked for one step at a time, so that a caller in a hurry does not wait for another's whole backlog.
  while (!enough?.aborted && (await context.db.exclusive(WRITER_LOCKS.mirror, () => copyNextChanges(context, last))));
}

/** For a page, so that an edit shows at once. After a huge import it does not wait for all of it. */
export const refreshMirrorsBriefly = (context: Context): Promise<void> =>
  refreshMirrors(context, AbortSignal.timeout(BRIEFLY_MS));

async function seedFreshWarehouse({ db, clickhouse }: Context): Promise<void> {
  if (seeded.has(clickhouse)) return;
  await db.exclusive(WRITER_LOCKS.mirror, async () => {
    if ((await clickhouse.query('SELECT is_seeded FROM mirror_seeded')).length > 0) return;
    await requeueAllMirrors(db);
    await clickhouse.insert('mirror_seeded', [JSON.stringify({ is_seeded: true })]);
  });
  seeded.add(clickhouse);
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

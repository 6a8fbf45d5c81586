import type { Queryable } from '../../infra/postgres/database.ts';

/** From now on the past days of these packages change freely: none is sealed, and no change is a revision. */
export async function openHistory(db: Queryable, packageIds: string[]): Promise<void> {
  await db.query('INSERT INTO open_history SELECT unnest($1::text[]) ON CONFLICT DO NOTHING', [packageIds]);
}

export const packagesWithOpenHistory = async (db: Queryable): Promise<string[]> =>
  (await db.query<{ package_id: string }>('SELECT package_id FROM open_history')).map((row) => row.package_id);

export async function closeHistory(db: Queryable, packageIds: string[]): Promise<void> {
  await db.query('DELETE FROM open_history WHERE package_id = ANY ($1::text[])', [packageIds]);
}

import { sourceNotFound, type SourceKey } from '../../catalog/sources/read-sources.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import type { Stores } from '../../infra/stores.ts';

export type ReadContext = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;

/** Whose figures or runs: a package's, or one source's. */
export type Subject = { package_id: string } | SourceKey;

/** A deleted source is found, because its history stays in its package's figures. */
export async function packageOfSource(db: Queryable, key: SourceKey): Promise<string> {
  const [source] = await db.query<{ package_id: string }>(
    'SELECT package_id FROM source WHERE source_id = $1 AND source_type = $2',
    [key.source_id, key.source_type],
  );
  if (!source) throw sourceNotFound(key);
  return source.package_id;
}
